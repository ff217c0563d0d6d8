//! Keeps two shared libraries out of the binary, where they would be loaded on every run.
//!
//! Loading `libm` and `libgcc_s` takes longer than solving a burrow. The linker leaves a library
//! out once nothing needs a symbol from it. Only the binary has this module: the library must not
//! replace the C functions of a program that loads it.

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

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    #[test]
    fn the_standard_library_gets_right_values_from_the_replacements() {
        assert_eq!(black_box(3f32).hypot(black_box(4.0)), 5.0);
        assert_eq!(black_box(std::f64::consts::E).ln(), 1.0);
        assert_eq!(black_box(1000f64).log10(), 3.0);
        assert_eq!(black_box(1024f64).log2(), 10.0);
        assert_eq!(black_box(9f64).powf(black_box(1.5)), 27.0);
    }

    #[test]
    fn a_panic_unwinds() {
        let caught = std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(7)));
        assert_eq!(caught.unwrap_err().downcast_ref(), Some(&7));
    }
}
