fn main() -> std::process::ExitCode {
    hdlgen::main()
}
