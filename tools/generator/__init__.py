"""Turns the project's descriptions into SystemVerilog, C++, C and Markdown."""
