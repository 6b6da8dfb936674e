#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "app/control/command_log.hpp"
#include "app/control/protocol.hpp"
#include "app/control/session_file.hpp"
#include "app/control/socket.hpp"
#include "testbench/firmware/firmware_link.hpp"
#include "testbench/scenario/scenario.hpp"
#include "tlm/sim/calendar.hpp"

namespace uenic::app {

struct OperatorOptions {
  std::filesystem::path out;  ///< a folder that exists
  std::optional<std::filesystem::path> socket;
  bool start_paused = false;
  /// Called from the calendar, for `control stop` and for an interruption during a pause.
  std::function<void()> stop_run;
  std::function<bool()> is_interrupted;
  std::function<std::string()> status;  ///< one line, for `control status`
};

/// Gives the firmware the scenario's commands and those from the control socket, and pauses the
/// run. It acts only in turns, which come before all other calls of their picosecond. So a live
/// command and its replay take the same place among the events, and a pause moves none of them.
class Operator {
 public:
  using LinkOf = std::function<testbench::FirmwareLink&(std::uint32_t host)>;

  /// Opens the socket and the files, or throws InputError. `scenario` must outlive it.
  Operator(sim::Calendar& calendar, const testbench::Scenario& scenario, LinkOf link_of,
           OperatorOptions options);

  /// At time zero, before the calendar's calls of that time.
  void start();
  /// Cheap, and safe anywhere: all that it does to the simulation is to enter a calendar call.
  void poll() {
    if (server_ && is_running_) look_for_requests();
  }
  /// After the last event. It tells the clients that still wait, and removes the socket.
  void finish();

  /// Whether a command awaits the firmware's answer.
  [[nodiscard]] bool is_busy() const { return !awaited_.empty(); }
  /// After finish(): scheduled commands that were refused, unanswered or never due.
  [[nodiscard]] std::vector<std::string> warnings() const { return warnings_; }

 private:
  using Client = ControlServer::Client;

  /// Of one entry of the scenario.
  struct Outcome {
    std::uint32_t given = 0;
    std::uint32_t answered = 0;
    std::uint32_t refused = 0;
    std::string first_refusal;
  };
  struct Awaited {
    sim::Picos asked_ps = 0;
    std::string text;
    std::optional<Client> client;
    std::size_t entry = 0;  ///< if there is no client
  };
  struct Step {
    Client client;
    sim::Picos until_ps;
  };

  [[nodiscard]] sim::Picos elapsed() const { return calendar_.now() - time_zero_; }
  [[nodiscard]] bool holds_time() const { return is_paused_ && !step_ && awaited_live_ == 0; }
  [[nodiscard]] std::string state() const;

  void look_for_requests();
  void receive(std::chrono::milliseconds patience);
  void want_turn(sim::Picos at_ps);
  void want_turn_soon();
  void take_turn();
  void give_scheduled();
  void serve_requests();
  void obey(Client client, const RunCommand& command);
  void obey(Client client, const testbench::EthtoolCommand& command);
  void cut_step_short();
  void stop();
  void give(const testbench::EthtoolCommand& command, Awaited awaited);
  void on_answer(std::uint64_t number, const ControlReply& reply);
  void log_answers();
  void reply_to(Client client, const ControlReply& reply);
  void warn_of(const testbench::ScheduledCommand& entry, const Outcome& outcome);

  sim::Calendar& calendar_;
  const testbench::Scenario& scenario_;
  LinkOf link_of_;
  OperatorOptions options_;
  std::optional<ControlServer> server_;
  std::optional<SessionFile> session_;
  std::optional<CommandLog> log_;

  sim::Picos time_zero_ = 0;
  std::set<sim::Picos> turns_;
  std::set<std::pair<sim::Picos, std::size_t>> due_;  // each entry's next time, and its index
  std::vector<Outcome> outcomes_;
  std::map<std::uint64_t, Awaited> awaited_;
  // By the answer's time and the command's number.
  std::map<std::pair<sim::Picos, std::uint64_t>, std::pair<Awaited, ControlReply>> unlogged_;
  std::uint64_t given_ = 0;
  std::size_t awaited_live_ = 0;
  std::deque<ControlServer::Message> requests_;
  std::chrono::steady_clock::time_point next_look_;
  std::optional<Step> step_;
  bool is_running_ = false;  // from start() until a stop or finish()
  bool is_paused_;
  std::vector<std::string> warnings_;
};

}  // namespace uenic::app
