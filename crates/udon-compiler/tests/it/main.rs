mod backend;
mod bad_input;
mod contract;
mod diagnostics;
mod faulty_types;
mod harness;
mod manual;
mod values;
