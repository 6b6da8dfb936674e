#include "app/control/socket.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <cerrno>
#include <map>
#include <thread>
#include <utility>

#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

namespace asio = boost::asio;
using Local = asio::local::stream_protocol;
using boost::system::error_code;

/// Four times the longest table, and less than a socket's buffer takes without waiting.
constexpr std::size_t kMaxMessageBytes = 64'000;
constexpr std::size_t kMaxUnfinishedClients = 64;
constexpr unsigned kMaxHandlersAtOnce = 32;

[[noreturn]] void refuse_socket(const std::filesystem::path& path, std::string_view cause,
                                std::string_view remedy) {
  throw InputError(fmt::format("{}: {}; {}", path.string(), cause, remedy));
}

Local::endpoint endpoint_at(const std::filesystem::path& path) {
  constexpr std::size_t kMaxBytes = sizeof(sockaddr_un::sun_path) - 1;
  if (path.empty()) throw InputError("the socket's name is empty; give one, such as uenic.sock");
  if (path.native().size() > kMaxBytes) {
    refuse_socket(path, fmt::format("a socket's path has at most {} bytes", kMaxBytes),
                  "give a shorter or a relative one");
  }
  return {path.native()};
}

/// Asio's own connect() would wait on a listener whose backlog is full.
bool is_dead(asio::io_context& io, const Local::endpoint& endpoint) {
  Local::socket probe(io, Local());
  probe.non_blocking(true);
  const auto size = static_cast<socklen_t>(endpoint.size());
  return connect(probe.native_handle(), endpoint.data(), size) != 0 && errno == ECONNREFUSED;
}

}  // namespace

class ControlServer::Listener {
 public:
  explicit Listener(std::filesystem::path path) : path_(std::move(path)) {
    const Local::endpoint endpoint = endpoint_at(path_);
    clear_place(endpoint);
    acceptor_.open();
    // Linux gives the file the mode that the socket has when it is bound.
    if (fchmod(acceptor_.native_handle(), S_IRUSR | S_IWUSR) != 0) {
      throw boost::system::system_error(errno, boost::system::system_category());
    }
    acceptor_.bind(endpoint);
    lstat(path_.c_str(), &file_);
    acceptor_.listen();
  }

  ~Listener() {
    struct stat now {};
    const bool is_ours =
        lstat(path_.c_str(), &now) == 0 && now.st_dev == file_.st_dev && now.st_ino == file_.st_ino;
    if (is_ours) unlink(path_.c_str());
  }

  std::vector<Message> receive(std::chrono::milliseconds patience) {
    // After a failure, such as a lack of descriptors, trying again at once would spin.
    if (!is_accepting_) accept();
    io_.restart();
    if (patience.count() != 0) io_.run_one_for(patience);
    for (unsigned handlers = 0; handlers < kMaxHandlersAtOnce && io_.poll_one() != 0;) ++handlers;
    return std::exchange(arrived_, {});
  }

  void reply(Client client, std::string_view text) {
    const auto waiting = waiting_.extract(client);
    if (waiting.empty()) return;
    Local::socket& socket = waiting.mapped()->socket;
    error_code ignored;
    socket.non_blocking(true, ignored);
    asio::write(socket, asio::buffer(std::string(text) + '\0'), ignored);
  }

 private:
  struct Connection {
    Local::socket socket;
    std::string bytes;
  };
  using Connections = std::map<Client, std::shared_ptr<Connection>>;

  void clear_place(const Local::endpoint& endpoint) {
    struct stat found {};
    if (lstat(path_.c_str(), &found) != 0) return;
    constexpr std::string_view kRemedy = "give the socket another name";
    if (!S_ISSOCK(found.st_mode)) refuse_socket(path_, "this exists and is no socket", kRemedy);
    if (found.st_uid != geteuid()) refuse_socket(path_, "this is another user's socket", kRemedy);
    if (!is_dead(io_, endpoint)) refuse_socket(path_, "this socket is in use", kRemedy);
    unlink(path_.c_str());
  }

  void accept() {
    is_accepting_ = true;
    acceptor_.async_accept([this](error_code error, Local::socket socket) {
      is_accepting_ = false;
      if (error) return;
      read_from(std::make_shared<Connection>(Connection{std::move(socket)}));
      accept();
    });
  }

  void read_from(const std::shared_ptr<Connection>& connection) {
    if (unfinished_.size() == kMaxUnfinishedClients) {
      error_code ignored;
      unfinished_.extract(unfinished_.begin()).mapped()->socket.close(ignored);
    }
    const Client client = clients_++;
    unfinished_.emplace(client, connection);
    const auto on_read = [this, client, connection](error_code error, std::size_t size) {
      if (unfinished_.erase(client) == 0 || error) return;
      waiting_.emplace(client, connection);
      arrived_.push_back({client, connection->bytes.substr(0, size - 1)});
    };
    asio::async_read_until(connection->socket,
                           asio::dynamic_buffer(connection->bytes, kMaxMessageBytes), '\0',
                           on_read);
  }

  std::filesystem::path path_;
  struct stat file_ {};
  asio::io_context io_{1};
  Local::acceptor acceptor_{io_};
  bool is_accepting_ = false;
  Client clients_ = 0;
  Connections unfinished_;
  Connections waiting_;
  std::vector<Message> arrived_;
};

ControlServer::ControlServer(const std::filesystem::path& path) {
  try {
    listener_ = std::make_unique<Listener>(path);
  } catch (const boost::system::system_error& error) {
    refuse_socket(path, "cannot make the socket: " + error.code().message(),
                  "put it in a local folder that exists and that you can write");
  }
}

ControlServer::~ControlServer() = default;

std::vector<ControlServer::Message> ControlServer::receive(std::chrono::milliseconds patience) {
  return listener_->receive(patience);
}

void ControlServer::reply(Client client, std::string_view text) { listener_->reply(client, text); }

std::string ask_run(const std::filesystem::path& path, std::string_view message,
                    std::chrono::milliseconds patience) {
  const Local::endpoint endpoint = endpoint_at(path);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  asio::io_context io(1);
  Local::socket socket(io);
  error_code error;
  while (socket.connect(endpoint, error)) {
    if (error != asio::error::connection_refused &&
        error != boost::system::errc::no_such_file_or_directory) {
      refuse_socket(path, error.message(), "give the socket of a run that you started");
    }
    if (std::chrono::steady_clock::now() >= deadline) {
      refuse_socket(path, "no run is listening here",
                    "start one with uenic run --control, and add --paused if it ends too soon");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

  asio::write(socket, asio::buffer(std::string(message) + '\0'), error);
  std::string reply;
  const std::size_t size =
      asio::read_until(socket, asio::dynamic_buffer(reply, kMaxMessageBytes), '\0', error);
  if (error) {
    refuse_socket(path, "the run ended before it answered", "start it with --paused to catch it");
  }
  return reply.substr(0, size - 1);
}

}  // namespace uenic::app
