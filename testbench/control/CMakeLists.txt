# The commands as text, with no SystemC.
uenic_library(uenic_ethtool
              SOURCES cc_parameters.cpp ethtool_command.cpp table_csv.cpp
              LINK uenic_config uenic_firmware Boost::headers)

uenic_library(uenic_control
              SOURCES command_log.cpp ethtool_answer.cpp operator.cpp protocol.cpp session_file.cpp
                      socket.cpp
              LINK uenic_ethtool uenic_scenario uenic_sim)
