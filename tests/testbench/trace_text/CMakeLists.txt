uenic_test(trace_text_test SOURCES trace_text_test.cpp LINK uenic_trace_text)
