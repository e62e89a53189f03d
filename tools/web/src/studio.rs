//! The editor's window in the page's canvas.

use std::cell::RefMut;
use std::sync::Arc;

use eframe::egui::{Context, Ui};
use eframe::egui_wgpu::WgpuSetupCreateNew;
use js_sys::{Function, Map};
use motes::wgpu;
use motes_archive::{Archive, Error, Files, file_name};
use motes_editor::{Event, InPage, Mode, Window};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::values::{object, of_bytes, of_files, of_json, to_files};

struct Framed {
    window: Window,
    context: Context,
    listener: Function,
    /// The files beside the effect, as the page last got them. They can be large, and seldom change.
    given: Option<Files>,
}

impl Framed {
    fn events(&mut self) -> Vec<JsValue> {
        self.window.page().take_events().into_iter().map(|event| self.value_of(event)).collect()
    }

    fn value_of(&mut self, event: Event) -> JsValue {
        let kind = |name: &str| ("kind", name.into());
        match event {
            Event::Opened => {
                self.given = None;
                object([kind("opened")])
            }
            Event::Edited(Archive { main, mut files }) => {
                let text = of_bytes(&files.remove(&main).unwrap_or_default());
                let news = (self.given.as_ref() != Some(&files))
                    .then(|| of_files(self.given.insert(files)));
                object([
                    kind("edited"),
                    ("main", main.into()),
                    ("text", text),
                    ("files", news.into()),
                ])
            }
            Event::Summary(summary) => object([kind("summary"), ("summary", of_json(&summary))]),
            Event::Pick(extensions) => {
                object([kind("pick"), ("extensions", of_json(&extensions.into()))])
            }
            Event::Download => object([kind("download")]),
            Event::Picture { name, png } => {
                object([kind("picture"), ("name", name.into()), ("bytes", of_bytes(&png))])
            }
        }
    }
}

impl eframe::App for Framed {
    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.window.ui(ui, frame);
        let (events, listener) = (self.events(), self.listener.clone());
        // The page may call back, which it can't while a frame is under way.
        if !events.is_empty() {
            wasm_bindgen_futures::spawn_local(async move { tell(&listener, events) });
        }
    }
}

fn tell(listener: &Function, events: Vec<JsValue>) {
    events.iter().for_each(|event| _ = listener.call1(&JsValue::NULL, event));
}

#[wasm_bindgen]
pub struct Studio(eframe::WebRunner);

fn sentence(text: String) -> JsError {
    JsError::new(&text)
}

impl Studio {
    /// The events that it brings about are told before it returns.
    fn ask<T>(&self, question: impl FnOnce(InPage) -> T) -> Result<T, JsError> {
        let mut framed: RefMut<Framed> =
            self.0.app_mut().ok_or_else(|| JsError::new("motes has crashed. Reload the page."))?;
        let answer = question(framed.window.page());
        framed.context.request_repaint();
        let (events, listener) = (framed.events(), framed.listener.clone());
        drop(framed);
        tell(&listener, events);
        Ok(answer)
    }
}

#[wasm_bindgen]
impl Studio {
    /// `listener` gets each event, and must not throw.
    pub async fn start(canvas: HtmlCanvasElement, listener: Function) -> Result<Studio, JsValue> {
        let setup = WgpuSetupCreateNew {
            device_descriptor: Arc::new(|adapter| wgpu::DeviceDescriptor {
                required_features: adapter.features() & wgpu::Features::FLOAT32_BLENDABLE,
                required_limits: adapter.limits(),
                ..Default::default()
            }),
            ..WgpuSetupCreateNew::without_display_handle()
        };
        let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
        options.wgpu_options.wgpu_setup = setup.into();
        let create = move |context: &eframe::CreationContext| {
            let (window, on_loss) = (Window::in_page(context)?, listener.clone());
            if let Some(state) = &context.wgpu_render_state {
                let (sender, loss) = futures_channel::oneshot::channel();
                let sender = std::sync::Mutex::new(Some(sender));
                state.device.set_device_lost_callback(move |_, cause| {
                    _ = sender.lock().ok().and_then(|mut it| it.take()).map(|it| it.send(cause));
                });
                wasm_bindgen_futures::spawn_local(async move {
                    let event = loss
                        .await
                        .map(|cause| object([("kind", "lost".into()), ("cause", cause.into())]));
                    tell(&on_loss, Vec::from_iter(event));
                });
            }
            Ok(
                Box::new(Framed {
                    window,
                    context: context.egui_ctx.clone(),
                    listener,
                    given: None,
                }) as Box<dyn eframe::App>,
            )
        };
        let runner = eframe::WebRunner::new();
        runner.start(canvas, options, Box::new(create)).await?;
        Ok(Self(runner))
    }

    #[wasm_bindgen(js_name = setEditing)]
    pub fn set_editing(&self, is_editing: bool) -> Result<(), JsError> {
        self.ask(|page| page.set_mode(if is_editing { Mode::Edit } else { Mode::View }))
    }

    #[wasm_bindgen(js_name = setKeepsWork)]
    pub fn set_keeps_work(&self, keeps_work: bool) -> Result<(), JsError> {
        self.ask(|page| page.set_keeps_work(keeps_work))
    }

    #[wasm_bindgen(js_name = setParameter)]
    pub fn set_parameter(&self, name: &str, numbers: &[f64]) -> Result<(), JsError> {
        self.ask(|page| page.set_parameter(name, numbers))
    }

    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&self, is_paused: bool) -> Result<(), JsError> {
        self.ask(|page| page.set_paused(is_paused))
    }

    #[wasm_bindgen(js_name = setQuality)]
    pub fn set_quality(&self, name: &str) -> Result<(), JsError> {
        let quality = name.parse().map_err(|error| sentence(format!("{error}")))?;
        self.ask(|page| page.set_quality(quality))
    }

    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&self, speed: f64) -> Result<(), JsError> {
        self.ask(|page| page.set_speed(speed))
    }

    pub fn rename(&self, name: &str) -> Result<(), JsError> {
        self.ask(|page| page.rename(name))
    }

    #[wasm_bindgen(js_name = openStartPage)]
    pub fn open_start_page(&self) -> Result<(), JsError> {
        self.ask(|page| page.open_start_page())
    }

    #[wasm_bindgen(js_name = openPreset)]
    pub fn open_preset(&self, name: &str) -> Result<(), JsError> {
        self.ask(|page| page.open_preset(name))?.map_err(sentence)
    }

    #[wasm_bindgen(js_name = openKept)]
    pub fn open_kept(&self, main: String, files: &Map) -> Result<(), JsError> {
        self.ask(|page| page.open(Archive { main, files: to_files(files) }))
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, link: &str) -> Result<(), JsError> {
        let archive = Archive::from_link(link)
            .map_err(|error| sentence(format!("This link can't be opened: {error}.")))?;
        self.ask(|page| page.open(archive))
    }

    /// Returns whether the editor has been opened for them.
    #[wasm_bindgen(js_name = takeDropped)]
    pub fn take_dropped(&self, files: &Map) -> Result<bool, JsError> {
        self.ask(|page| page.take_dropped(to_files(files)))?.map_err(sentence)
    }

    #[wasm_bindgen(js_name = takePicked)]
    pub fn take_picked(&self, files: &Map) -> Result<(), JsError> {
        self.ask(|page| page.take_picked(to_files(files)))
    }

    pub fn link(&self) -> Result<String, JsError> {
        let archive = self.ask(|page| page.archive())?.map_err(sentence)?;
        archive.to_link().map_err(|error| {
            let assets = archive.files.iter().filter(|it| *it.0 != archive.main);
            sentence(match assets.max_by_key(|it| it.1.len()) {
                Some((path, content)) if matches!(error, Error::Limit(_)) => format!(
                    "Your own assets are too large for a link: {error}. The largest is {}, with {} kB. Download the effect, and send that file.",
                    file_name(path),
                    content.len().div_ceil(1000)
                ),
                _ => format!("This effect can't go into a link: {error}. Download it, and send that file."),
            })
        })
    }

    /// The effect's own file, or a ZIP file if it has assets.
    #[wasm_bindgen(unchecked_return_type = "{ name: string, bytes: Uint8Array<ArrayBuffer> }")]
    pub fn download(&self) -> Result<JsValue, JsError> {
        let archive = self.ask(|page| page.archive())?.map_err(sentence)?;
        let name = file_name(&archive.main);
        let (name, bytes) = match archive.files.len() {
            1 => (name.to_owned(), of_bytes(&archive.files[&archive.main])),
            _ => (format!("{}.zip", name.trim_end_matches(".json")), of_bytes(&archive.to_zip()?)),
        };
        Ok(object([("name", name.into()), ("bytes", bytes)]))
    }
}
