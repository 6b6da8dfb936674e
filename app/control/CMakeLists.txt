uenic_library(uenic_control
              SOURCES command_log.cpp ethtool_answer.cpp operator.cpp protocol.cpp session_file.cpp
                      socket.cpp
              LINK uenic_ethtool uenic_scenario uenic_sim)
