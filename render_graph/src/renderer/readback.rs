//! Copies of targets in memory.

use std::fmt;

use glam::{UVec2, Vec4};
use patchlight_graph::{Step, Value};

use super::job::has_work;
use super::stage::Take;
use super::{Readback, Renderer};
use crate::gpu::{Attachments, Builtin, Download, Gpu, Target};
use crate::target::PICTURE;
use crate::{Color, Error, Picture, Result};

/// The numbers in a target, as a shader would read them: linear, premultiplied and unclamped. Depth is in `x`.
#[derive(Clone, PartialEq)]
pub struct Pixels {
    size: UVec2,
    values: Vec<Vec4>,
}

impl Pixels {
    /// The width and the height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Rows from the top down.
    pub fn values(&self) -> &[Vec4] {
        &self.values
    }

    /// One pixel, unless it lies outside.
    pub fn get(&self, x: u32, y: u32) -> Option<Vec4> {
        (x < self.size.x && y < self.size.y)
            .then(|| self.values[y as usize * self.size.x as usize + x as usize])
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pixels({}x{})", self.size.x, self.size.y)
    }
}

impl Renderer {
    /// The last frame that was drawn, at the size that it had then. This waits for the GPU.
    pub fn screenshot(&self) -> Result<Picture> {
        self.start_screenshot()?.wait()
    }

    /// The same as [`Renderer::screenshot`], without the wait.
    pub fn start_screenshot(&self) -> Result<Readback<Picture>> {
        let (gpu, shown, size) = (&self.gpu, self.shown()?, self.last_stage()?.size);
        gpu.guard("a screenshot", || {
            let texture = gpu.texture(size, wgpu::TextureFormat::Rgba8Unorm, READABLE);
            gpu.run_aside("a screenshot", |encoder| {
                self.output.record(gpu, encoder, shown, &texture, self.background)
            })?;
            Ok(download_picture(gpu, &texture))
        })
    }

    /// A copy of the output, over black, that stays on the GPU.
    pub(crate) fn copy_output(&self) -> Result<wgpu::Texture> {
        let (gpu, shown, size) = (&self.gpu, self.shown()?, self.last_stage()?.size);
        let usage = READABLE | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture =
            gpu.guard("a still", || Ok(gpu.texture(size, wgpu::TextureFormat::Rgba8UnormSrgb, usage)))?;
        gpu.run("a still", |encoder| {
            self.output.record(gpu, encoder, shown, &texture, self.background.over_black())
        })?;
        Ok(texture)
    }

    /// Any target of the last frame, as a picture of its own size. This waits for the GPU.
    ///
    /// The name is `"node"` or `"node.port"`, after `"layer/"` if there were layers. Most textures have been used
    /// again by the end of a frame, so the frame is drawn once more to get at it.
    pub fn read(&self, target: &str) -> Result<Picture> {
        self.start_read(target)?.wait()
    }

    /// The same as [`Renderer::read`], without the wait. A target that is [exported](crate::Frame::export) is copied
    /// with no second drawing.
    pub fn start_read(&self, target: &str) -> Result<Readback<Picture>> {
        let (gpu, (value, source)) = (&self.gpu, self.picture_of(target)?);
        gpu.guard("a readback", || {
            let copy = gpu.texture(source.size, wgpu::TextureFormat::Rgba8Unorm, READABLE);
            self.replay(value, |encoder| {
                self.output.record(gpu, encoder, source, &copy, Color::TRANSPARENT)
            })?;
            Ok(download_picture(gpu, &copy))
        })
    }

    /// Many targets at one small size, over black, for the price of one [read](Self::read). What is no picture gives `None`.
    pub fn thumbnails(&self, targets: &[impl AsRef<str>], size: [u32; 2]) -> Result<Vec<Option<Picture>>> {
        self.start_thumbnails(targets, size)?
            .into_iter()
            .map(|one| one.map(Readback::wait).transpose())
            .collect()
    }

    /// The same as [`Renderer::thumbnails`], without the wait.
    pub fn start_thumbnails(
        &self,
        targets: &[impl AsRef<str>],
        size: [u32; 2],
    ) -> Result<Vec<Option<Readback<Picture>>>> {
        let (gpu, stage, size) = (&self.gpu, self.last_stage()?, UVec2::from(size).max(UVec2::ONE));
        gpu.guard("thumbnails", || {
            let wanted = Vec::from_iter(targets.iter().map(|target| {
                let (value, source) = self.picture_of(target.as_ref()).ok().filter(|_| self.is_replayable)?;
                Some((value, source, gpu.texture(size, wgpu::TextureFormat::Rgba8Unorm, READABLE)))
            }));
            let mut outcome = Ok(());
            let mut copy = |turn: Option<usize>, encoder: &mut wgpu::CommandEncoder| {
                for (value, source, small) in wanted.iter().flatten() {
                    let lasts = !has_work(value.step()) || stage.compiled.pins.contains(&value.index());
                    if turn == (!lasts).then(|| value.step().index()) && outcome.is_ok() {
                        outcome = self.output.record(gpu, encoder, source, small, Color::BLACK);
                    }
                }
            };
            if wanted.iter().any(Option::is_some) {
                gpu.run_aside("thumbnails", |encoder| {
                    copy(None, encoder);
                    let after = &mut |step: Step<'_>, encoder: &mut wgpu::CommandEncoder| {
                        copy(Some(step.index()), encoder)
                    };
                    stage.record(
                        gpu,
                        encoder,
                        Take { side: 1 - stage.stores.side, plainly: true, timer: None, after },
                    );
                    Ok(())
                })?;
            }
            outcome?;
            Ok(wanted
                .iter()
                .map(|found| found.as_ref().map(|found| download_picture(gpu, &found.2)))
                .collect())
        })
    }

    /// The same as [`Renderer::read`], as numbers that have not been clamped or encoded.
    pub fn read_pixels(&self, target: &str) -> Result<Pixels> {
        self.start_read_pixels(target)?.wait()
    }

    /// The same as [`Renderer::read_pixels`], without the wait.
    pub fn start_read_pixels(&self, target: &str) -> Result<Readback<Pixels>> {
        let (gpu, (value, source)) = (&self.gpu, self.picture_of(target)?);
        gpu.guard("a readback", || {
            let copy = gpu.texture(source.size, wgpu::TextureFormat::Rgba32Uint, READABLE);
            let (pipeline, view) = (
                gpu.builtin(Builtin::Bits, source, &Attachments::only(&copy))?,
                copy.create_view(&Default::default()),
            );
            self.replay(value, |encoder| {
                gpu.cover(&mut gpu.begin(encoder, "a readback", &view), &pipeline, &source.group);
                Ok(())
            })?;
            let finish = |size, bytes: Vec<u8>| Pixels { size, values: bytemuck::pod_collect_to_vec(&bytes) };
            Ok(Readback::new(Download::of_texture(gpu, &copy), source.size, finish))
        })
    }

    /// The same as [`Renderer::read`], for the bytes of a buffer.
    pub fn read_buffer(&self, target: &str) -> Result<Vec<u8>> {
        self.start_read_buffer(target)?.wait()
    }

    /// The same as [`Renderer::read_buffer`], without the wait.
    pub fn start_read_buffer(&self, target: &str) -> Result<Readback<Vec<u8>>> {
        let (gpu, stage) = (&self.gpu, self.last_stage()?);
        let value = stage.compiled.target(target)?;
        let not_buffer = || Error::invalid(format!("`{target}` is not a buffer; `read` takes a picture"));
        let buffer = stage.last(value).buffer().ok_or_else(not_buffer)?;
        gpu.guard("a readback", || {
            let copy = gpu.buffer(buffer.size() as usize, wgpu::BufferUsages::MAP_READ);
            self.replay(value, |encoder| {
                encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
                Ok(())
            })?;
            Ok(Readback::new(Download::of_buffer(gpu, copy), UVec2::ZERO, |_, bytes| bytes))
        })
    }

    fn picture_of(&self, target: &str) -> Result<(Value<'_>, &Target)> {
        let stage = self.last_stage()?;
        let value = stage.compiled.target(target)?;
        let picture = stage.last(value).target().filter(|_| value.port().port_type() == PICTURE);
        let other = || Error::invalid(format!("`{target}` is {}, not a picture", value.port().port_type()));
        Ok((value, picture.ok_or_else(other)?))
    }

    /// Records `copy` at the moment of the last frame at which a value is in its place.
    fn replay(
        &self,
        value: Value<'_>,
        mut copy: impl FnMut(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        let (gpu, stage) = (&self.gpu, self.last_stage()?);
        if !has_work(value.step()) || stage.compiled.pins.contains(&value.index()) {
            return gpu.run_aside("a readback", copy);
        }
        if !self.is_replayable {
            return Err(Error::invalid("the last frame was not drawn, so its targets cannot be read"));
        }
        gpu.run_aside("a readback", |encoder| {
            let mut outcome = Ok(());
            let after = &mut |step: Step<'_>, encoder: &mut wgpu::CommandEncoder| {
                if step.index() == value.step().index() {
                    outcome = copy(encoder);
                }
            };
            stage.record(
                gpu,
                encoder,
                Take { side: 1 - stage.stores.side, plainly: true, timer: None, after },
            );
            outcome
        })
    }
}

const READABLE: wgpu::TextureUsages =
    wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::COPY_SRC);

fn download_picture(gpu: &Gpu, texture: &wgpu::Texture) -> Readback<Picture> {
    let size = UVec2::new(texture.width(), texture.height());
    Readback::new(Download::of_texture(gpu, texture), size, |size, rgba| Picture { size, rgba })
}
