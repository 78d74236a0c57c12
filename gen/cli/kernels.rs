//! The list of kernels. Every command that works on any kernel takes its subcommands from here.

/// Calls a macro of this file with the list after its arguments.
macro_rules! with_kernels {
    ($then:ident, $($arguments:tt)*) => {
        $crate::cli::kernels::$then! { $($arguments)*;
            // Variant(design, "what it is", "sample DESIGN flags", "sample SIZE flags")
            Sw(sw::Design, "A Smith-Waterman array", "--pes 64", "--query-length 64 --target-length 10000")
            Pp(pp::Design, "A pair-distance histogram", "--lanes 8", "--particles 2000")
        }
    };
}
pub(crate) use with_kernels;

/// Defines `$name`, a subcommand for each kernel, whose `execute` calls that of `$arguments<TheKernel>`.
///
/// In the help's example, `{kernel}`, `{design}` and `{size}` become each kernel's name and sample flags.
macro_rules! per_kernel {
    ($name:ident, $arguments:ident, $example:literal) => {
        $crate::cli::kernels::with_kernels! { per_kernel, @define $name, $arguments, $example }
    };
    (@define $name:ident, $arguments:ident, $example:literal;
        $($variant:ident($module:ident::$design:ident, $about:literal, $flags:literal, $size:literal))*
    ) => {
        #[derive(clap::Subcommand)]
        pub enum $name {$(
            #[command(
                name = <$crate::kernels::$module::$design as $crate::kernel::Kernel>::NAME,
                about = $about,
                long_about = None,
                after_help = concat!("Example:\n  ", $example)
                    .replace("{kernel}", <$crate::kernels::$module::$design as $crate::kernel::Kernel>::NAME)
                    .replace("{design}", $flags)
                    .replace("{size}", $size),
            )]
            $variant(Box<$arguments<$crate::kernels::$module::$design>>),
        )*}

        impl $name {
            pub fn execute(self) -> anyhow::Result<()> {
                match self {
                    $(Self::$variant(arguments) => $crate::cli::Command::execute(*arguments),)*
                }
            }
        }
    };
}
pub(crate) use per_kernel;

/// Calls `$owner::$function::<TheKernel>($file)`, for the kernel whose `DesignFile` that is.
macro_rules! for_kernel {
    ($file:expr, $owner:ident::$function:ident) => {{
        $crate::cli::kernels::with_kernels! { for_kernel, @call $file, $owner::$function }
    }};
    (@call $file:expr, $owner:ident::$function:ident;
        $($variant:ident($module:ident::$design:ident, $($help:literal),*))*
    ) => {
        match $file.kernel.as_str() {
            $(<$crate::kernels::$module::$design as $crate::kernel::Kernel>::NAME => {
                $owner::$function::<$crate::kernels::$module::$design>($file)
            })*
            other => Err(anyhow::anyhow!("{}: this hdlgen has no kernel {other:?}", $file.name)),
        }
    };
}
pub(crate) use for_kernel;
