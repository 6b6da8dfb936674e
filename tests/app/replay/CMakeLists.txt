uenic_test(replay_test
  SOURCES expected_results_test.cpp peer_replay_test.cpp perfetto_test.cpp receiver_test.cpp
          replay_command_test.cpp replay_run.cpp
  LINK uenic_replay)
add_dependencies(replay_test uenic)
