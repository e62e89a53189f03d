//! Files and events as the page has them. `page/types.d.ts` declares their types.

use js_sys::{JSON, Map, Object, Reflect, Uint8Array};
use motes_archive::{Files, MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES};
use wasm_bindgen::prelude::*;

pub fn object<const N: usize>(members: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    members.iter().for_each(|(key, value)| _ = Reflect::set(&object, &(*key).into(), value));
    object.into()
}

/// The page reads no more than an archive may hold.
#[wasm_bindgen(js_name = fileLimits, unchecked_return_type = "{ bytes: number, files: number }")]
pub fn file_limits() -> JsValue {
    object([("bytes", (MAX_ARCHIVE_BYTES as f64).into()), ("files", MAX_ARCHIVE_FILES.into())])
}

pub fn of_json(json: &serde_json::Value) -> JsValue {
    JSON::parse(&json.to_string()).unwrap_or_default()
}

pub fn of_bytes(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}

pub fn of_files(files: &Files) -> JsValue {
    files
        .iter()
        .fold(Map::new(), |map, (path, content)| map.set(&path.into(), &of_bytes(content)))
        .into()
}

pub fn to_files(map: &Map) -> Files {
    let mut files = Files::new();
    map.for_each(&mut |content, path| {
        files.insert(
            path.as_string().unwrap_or_default(),
            Uint8Array::from(content).to_vec().into(),
        );
    });
    files
}
