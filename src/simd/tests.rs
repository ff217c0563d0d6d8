//! Each backend of this CPU, against plain code.

use fearless_simd::prelude::*;

use super::{Backend, Cpu, Table, with_vectors, zip_groups};

fn cpus() -> impl Iterator<Item = Cpu> {
    Backend::available().map(|backend| Cpu::new(Some(backend)).unwrap())
}

#[test]
fn each_backend_runs_the_vectors_that_it_is_named_for() {
    for (backend, cpu) in Backend::available().zip(cpus()) {
        match backend {
            Backend::Avx512 => assert_eq!(cpu.bytes(), 64),
            Backend::Avx2 => assert_eq!(cpu.bytes(), 32),
            _ => assert!(cpu.bytes() == 16 || cfg!(target_feature = "avx2")),
        }
    }
    assert_eq!(Cpu::new(None).unwrap().bytes(), cpus().map(Cpu::bytes).max().unwrap());
}

#[test]
fn a_table_gives_every_entry_and_zero_for_a_negative_index() {
    #[inline(always)]
    fn check<S: Simd>(simd: S) {
        let entry = |index: u8| if usize::from(index) < Table::ENTRIES { index + 1 } else { 0 };
        let table = Table(bytemuck::cast(std::array::from_fn::<_, 128, _>(|at| entry(at as u8))));
        for first in 0..128 {
            let index = |lane: usize| (((first + lane) % 128) as u8).wrapping_sub(48);
            let expected: Vec<_> = (0..S::u8s::LEN).map(index).map(entry).collect();
            assert_eq!(table.look_up::<S>(S::u8s::from_fn(simd, index)).as_slice(), expected);
        }
    }
    for cpu in cpus() {
        with_vectors!(cpu, simd => check(simd));
    }
}

#[test]
fn lanes_of_every_size_are_zipped_within_their_groups() {
    #[inline(always)]
    fn check<S: Simd, V: SimdBase<S, ByteVector = S::u8s>>(simd: S) {
        let size = size_of::<V::Element>();
        let from = |first: usize| V::from_bytes(S::u8s::from_fn(simd, |at| (first + at) as u8));
        for (half, zipped) in zip_groups(from(0), from(64)).into_iter().enumerate() {
            for (at, &byte) in zipped.to_bytes().as_slice().iter().enumerate() {
                let (group, lane) = (at / 16, at % 16 / size);
                let expected =
                    64 * (lane % 2) + 16 * group + 8 * half + lane / 2 * size + at % size;
                assert_eq!(usize::from(byte), expected, "lanes of {size} bytes");
            }
        }
    }
    #[inline(always)]
    fn check_all<S: Simd>(simd: S) {
        check::<S, S::u8s>(simd);
        check::<S, S::u16s>(simd);
        check::<S, S::u32s>(simd);
        check::<S, S::f64s>(simd);
    }
    for cpu in cpus() {
        with_vectors!(cpu, simd => check_all(simd));
    }
}
