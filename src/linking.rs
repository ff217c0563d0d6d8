//! Keeps two shared libraries out of the binary, where they would be loaded on every run.
//!
//! Loading `libm` and `libgcc_s` takes longer than solving a burrow: each adds about a tenth to the
//! whole command. The linker leaves a library out once nothing needs a symbol from it.

// The unwinder that panics use, in its static form. It is installed with the C compiler's runtime.
#[link(name = "gcc_eh", kind = "static")]
unsafe extern "C" {}

/// Defines the C functions that pictures, plots and progress bars call, from the `libm` crate.
macro_rules! from_libm {
    ($($name:ident($($argument:ident),*): $float:ty;)*) => {$(
        // SAFETY: the symbol has the signature and the meaning that C gives it.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $float),*) -> $float {
            libm::$name($($argument),*)
        }
    )*};
}

from_libm! {
    hypotf(x, y): f32;
    log(x): f64;
    log10(x): f64;
    log2(x): f64;
    pow(x, y): f64;
}
