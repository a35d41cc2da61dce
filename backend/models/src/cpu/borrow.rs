//! The memory of a kernel's input tensors, as slices.
//!
//! These functions are unsafe because borrowing a `Tensor` does not protect its memory: views and `shallow_clone`s
//! share it, and safe code can write or free it through any of them. A kernel meets their conditions by calling no
//! libtorch operation that writes to an existing tensor while it holds a slice. It is then as safe as libtorch's own
//! operations, which also assume that no other thread writes to their inputs.
//!
//! A kernel's results need none of this: see [`super::output`].

use std::ops::Range;

use tch::{Device, Kind, Tensor};

use super::lanes::Lanes;

/// The tensor's memory as values of `T`, which is one element of `kind` or an array of them.
/// The pointer is aligned and not null, and spans exactly the tensor's elements.
pub(super) fn raw_slice<T: bytemuck::Pod>(tensor: &Tensor, kind: Kind) -> *mut [T] {
    assert_eq!(tensor.device(), Device::Cpu, "a kernel's tensor must be on the CPU");
    assert_eq!(tensor.kind(), kind, "a kernel's tensor has the wrong type");
    assert!(tensor.is_contiguous(), "a kernel's tensor must be contiguous");
    let bytes = tensor.numel() * kind.elt_size_in_bytes();
    assert_eq!(bytes % size_of::<T>(), 0, "the shape {:?} does not fill whole lanes", tensor.size());
    let start: *mut T = if bytes == 0 { std::ptr::dangling_mut() } else { tensor.data_ptr().cast() };
    assert!(!start.is_null(), "a kernel's tensor has no memory");
    assert!(start.is_aligned(), "a kernel's tensor is not aligned");
    std::ptr::slice_from_raw_parts_mut(start, bytes / size_of::<T>())
}

/// # Safety
/// Nothing may write to the tensor's memory, or resize it, while the slice lives.
pub(super) unsafe fn indices(tensor: &Tensor) -> &[u32] {
    // SAFETY: `raw_slice` has checked the layout, the tensor keeps the memory alive, and the caller keeps it unchanged.
    unsafe { &*raw_slice(tensor, Kind::Int) }
}

/// # Safety
/// As for [`indices`].
pub(super) unsafe fn floats(tensor: &Tensor) -> &[f32] {
    // SAFETY: as in `indices`.
    unsafe { &*raw_slice(tensor, Kind::Float) }
}

/// # Safety
/// As for [`indices`].
pub(super) unsafe fn lanes(tensor: &Tensor) -> &[Lanes] {
    // SAFETY: as in `indices`.
    unsafe { &*raw_slice(tensor, Kind::Float) }
}

/// For an update in place. Panics if the tensor shares memory with one of `others`.
///
/// # Safety
/// While the slice lives, no tensor but `others` may be read, written or resized.
pub(super) unsafe fn lanes_mut<'a>(tensor: &'a mut Tensor, others: &[&Tensor]) -> &'a mut [Lanes] {
    let own = addresses(tensor);
    for other in others.iter().map(|other| addresses(other)) {
        let is_apart = own.end <= other.start || other.end <= own.start;
        assert!(is_apart, "a kernel cannot update a tensor that shares memory with another of its tensors");
    }
    // SAFETY: `raw_slice` has checked the layout, and nothing that the caller will use lies in this memory.
    unsafe { &mut *raw_slice(tensor, Kind::Float) }
}

fn addresses(tensor: &Tensor) -> Range<usize> {
    let bytes = raw_slice::<u8>(tensor, tensor.kind());
    bytes.addr()..bytes.addr() + bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tensor_of_another_type_or_layout_is_refused() {
        let ones = |shape: &[i64], kind| Tensor::ones(shape, (kind, Device::Cpu));
        let cases = [
            ("doubles", ones(&[8], Kind::Double)),
            ("transposed", ones(&[8, 8], Kind::Float).tr()),
            ("expanded", ones(&[1], Kind::Float).expand([8], false)),
            ("half a lane", ones(&[4], Kind::Float)),
        ];
        for (name, tensor) in cases {
            let borrow = std::panic::AssertUnwindSafe(|| raw_slice::<Lanes>(&tensor, Kind::Float));
            assert!(std::panic::catch_unwind(borrow).is_err(), "{name} was accepted");
        }
        assert_eq!(raw_slice::<Lanes>(&ones(&[0, 8], Kind::Float), Kind::Float).len(), 0);
    }
}
