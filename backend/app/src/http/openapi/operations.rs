//! Walks the operations of some paths.

use utoipa::openapi::Paths;
use utoipa::openapi::path::Operation;

pub fn operations_of(paths: &mut Paths) -> impl Iterator<Item = &mut Operation> {
    let items = paths.paths.values_mut();
    items.flat_map(|item| [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete]).flatten()
}
