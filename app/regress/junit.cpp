#include <boost/locale/encoding_utf.hpp>
#include <boost/property_tree/xml_parser.hpp>

#include "app/regress/regress_files.hpp"
#include "testbench/support/shell_quote.hpp"

namespace uenic::app {
namespace {

using boost::property_tree::ptree;

/// XML has no way to write most control characters, or bytes that are not UTF-8.
std::string xml_text(const std::string& text) {
  std::u32string characters = boost::locale::conv::utf_to_utf<char32_t>(text);
  for (char32_t& c : characters) {
    if ((c < ' ' && c != '\n' && c != '\t') || c == 0xFFFE || c == 0xFFFF) c = U'\uFFFD';
  }
  return boost::locale::conv::utf_to_utf<char>(characters);
}

class JunitSuite {
 public:
  ptree& add_case(const std::string& group, const std::string& name) {
    ++tests_;
    ptree& element = tree_.add("testcase", "");
    element.put("<xmlattr>.classname", xml_text(group));
    element.put("<xmlattr>.name", xml_text(name));
    return element;
  }

  void add_problem(ptree& test_case, std::string_view status, const std::string& message,
                   const std::string& text) {
    const bool is_failure = status == "failed";
    ++(is_failure ? failures_ : errors_);
    ptree& element = test_case.add(is_failure ? "failure" : "error", xml_text(text));
    element.put("<xmlattr>.type", status);
    element.put("<xmlattr>.message", xml_text(message));
  }

  ptree finish(const std::string& name) {
    tree_.put("<xmlattr>.name", xml_text(name));
    tree_.put("<xmlattr>.tests", tests_);
    tree_.put("<xmlattr>.failures", failures_);
    tree_.put("<xmlattr>.errors", errors_);
    ptree document;
    document.add_child("testsuites.testsuite", tree_);
    return document;
  }

 private:
  ptree tree_;
  unsigned tests_ = 0;
  unsigned failures_ = 0;
  unsigned errors_ = 0;
};

}  // namespace

void print_junit(std::ostream& out, const Regression& regression) {
  JunitSuite suite;
  for (const JudgedCase& one : regression.cases) {
    ptree& element = suite.add_case(one.test.substr(0, one.test.find('/')), one.name);
    if (one.passed()) continue;
    suite.add_problem(element, one.status_name(), one.signature,
                      one.message + "\n\n" + testbench::shell_line(one.command));
  }
  for (const Goal& goal : regression.goals) {
    ptree& element = suite.add_case("goal", goal.name);
    if (!goal.is_met) suite.add_problem(element, "failed", "wanted " + goal.wanted, goal.reached);
  }
  write_xml(out, suite.finish(regression.selection.suite),
            boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
}

}  // namespace uenic::app
