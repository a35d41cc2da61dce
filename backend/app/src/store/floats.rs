//! Floats as they are stored: four bytes each, little-endian.

pub(super) const FLOAT_BYTES: usize = size_of::<f32>();

pub(super) fn append(bytes: &mut Vec<u8>, floats: &[f32]) {
    bytes.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
}

pub(super) fn read(bytes: &[u8]) -> Vec<f32> {
    let (floats, _) = bytes.as_chunks();
    floats.iter().copied().map(f32::from_le_bytes).collect()
}

pub(super) fn read_pairs(bytes: &[u8]) -> Vec<[f32; 2]> {
    let floats = read(bytes);
    let (pairs, _) = floats.as_chunks();
    pairs.to_vec()
}
