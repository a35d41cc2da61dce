//! Reads the files that the user chooses or drops.

use graphmoot_core::learn::Opened;
use graphmoot_core::modqa::GraphSpec;
use js_sys::{Promise, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileReader};

use super::assets::AssetError;
use super::sentence::as_sentence;
use crate::browser::read_graph;

/// A graph small enough for a prompt fits in far less.
const MAX_FILE_BYTES: f64 = 20e6;
const NO_IMPORTER: AssetError = AssetError { title: "The file readers" };

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileError {
    #[error("{name} is over 20 MB, which is the limit here.")]
    TooLarge { name: String },
    #[error("{name} cannot be read.")]
    Unreadable { name: String },
    #[error(transparent)]
    NoImporter(#[from] AssetError),
    /// The importer is another wasm module, so its error arrives as text.
    #[error("{}", as_sentence(.0))]
    NotAGraph(String),
}

/// Reads a graph file as the command line does, without names, directions or weights.
pub async fn import_graph(name: &str, bytes: &[u8]) -> Result<GraphSpec, FileError> {
    ask_importer(name, bytes, false).await
}

/// Reads a graph file, an item or a prompt for the playground.
pub async fn open_graph(name: &str, bytes: &[u8]) -> Result<Opened, FileError> {
    if bytes.len() as f64 > MAX_FILE_BYTES {
        return Err(FileError::TooLarge { name: as_sentence(name).trim_end_matches('.').to_owned() });
    }
    ask_importer(name, bytes, true).await
}

async fn ask_importer<T: DeserializeOwned>(name: &str, bytes: &[u8], is_for_playground: bool) -> Result<T, FileError> {
    let reply = JsFuture::from(read_graph(name, Uint8Array::from(bytes), is_for_playground)).await.ok();
    let json = reply.and_then(|reply| reply.as_string()).ok_or(NO_IMPORTER)?;
    serde_json::from_slice::<Result<T, String>>(json.as_bytes()).map_err(|_| NO_IMPORTER)?.map_err(FileError::NotAGraph)
}

pub async fn bytes_of(file: &File) -> Result<Vec<u8>, FileError> {
    let buffer = read(file, FileReader::read_as_array_buffer).await?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

/// The browser decodes UTF-8, and UTF-16 with a byte-order mark, as a Windows editor saves it.
pub async fn text_of(file: &File) -> Result<String, FileError> {
    let text = read(file, FileReader::read_as_text).await?;
    Ok(text.as_string().unwrap_or_default())
}

async fn read(
    file: &File,
    start: fn(&FileReader, &web_sys::Blob) -> Result<(), JsValue>,
) -> Result<JsValue, FileError> {
    if file.size() > MAX_FILE_BYTES {
        return Err(FileError::TooLarge { name: file.name() });
    }
    let reading = async {
        let reader = FileReader::new()?;
        let loaded = Promise::new(&mut |resolve, reject| {
            reader.set_onload(Some(&resolve));
            reader.set_onerror(Some(&reject));
        });
        start(&reader, file)?;
        JsFuture::from(loaded).await?;
        reader.result()
    };
    reading.await.map_err(|_| FileError::Unreadable { name: file.name() })
}
