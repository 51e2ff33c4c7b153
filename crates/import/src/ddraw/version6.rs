//! What Direct3D 6 keeps in objects and handles, and Direct3D 7 on the device: viewports, lights and materials. Also its
//! texture blend modes, which came before stages.

use super::{DirectDraw, device};
use crate::apitrace::Call;
use crate::com::values::{self, index};
use crate::com::{self, Objects as _};
use crate::d3d::Device;
use crate::d3d::names::{op, render, stage};
use crate::d3d::resources::{Hold, Id, Resources};
use crate::d3d::settings::{self, Light, Material, Setting, Settings};
use crate::error::{Limit, Result};
use fillrate_stream::limits::MAX_LIGHTS;
use fillrate_stream::{Matrix, WarningKind};
use glam::{Mat4, Vec3};
use rustc_hash::FxHashMap;

const OBJECTS: Limit = Limit { most: 1 << 18, what: "viewports, lights, materials and handles of Direct3D 6" };
const LIGHTS: Limit = Limit { most: MAX_LIGHTS as u64, what: "lights in a viewport" };

/// `D3DTBLEND_MODULATE`
const MODULATE: u32 = 2;

#[derive(Default)]
pub struct Viewport {
    device: u64,
    area: settings::Viewport,
    clip_volume: Matrix,
    /// The handle of a material.
    background: u32,
    lights: Vec<u64>,
}

#[derive(Default)]
pub struct MaterialObject {
    material: Material,
    has_texture: bool,
}

pub struct DeviceState {
    viewport: u64,
    /// The handle of the current material. Without one, nothing is lit.
    material: u32,
    /// The last `D3DTBLEND_`.
    blend: u32,
    /// No stage state has changed since.
    blend_holds: bool,
}

pub enum Object {
    Device(DeviceState),
    Viewport(Viewport),
    /// It is dark until it is set.
    Light(Option<Light>),
    Material(MaterialObject),
}

#[derive(Default)]
pub struct Objects {
    by_address: FxHashMap<u64, Object>,
    /// By their handles.
    materials: FxHashMap<u32, u64>,
    textures: FxHashMap<u32, Id>,
}

impl Objects {
    fn check(&self) -> Result<()> {
        OBJECTS.check((self.by_address.len() + self.materials.len() + self.textures.len()) as u64).map(drop)
    }

    pub fn add_device(&mut self, address: u64, device: &mut Device) -> Result<()> {
        device.settings.set(Setting::Render(render::NORMALIZENORMALS, 1));
        device.settings.affine_normals = true;
        self.by_address.insert(
            address,
            Object::Device(DeviceState { viewport: 0, material: 0, blend: MODULATE, blend_holds: true }),
        );
        self.check()
    }

    pub fn remove(&mut self, address: u64) {
        self.by_address.remove(&address);
    }

    pub fn has_device(&mut self, address: u64) -> bool {
        self.device(address).is_some()
    }

    fn device(&mut self, address: u64) -> Option<&mut DeviceState> {
        if let Object::Device(device) = self.by_address.get_mut(&address)? { Some(device) } else { None }
    }

    fn viewport(&mut self, address: u64) -> Option<&mut Viewport> {
        if let Object::Viewport(viewport) = self.by_address.get_mut(&address)? { Some(viewport) } else { None }
    }

    fn material(&self, handle: u32) -> Option<&MaterialObject> {
        if let Object::Material(material) = self.by_address.get(self.materials.get(&handle)?)? {
            Some(material)
        } else {
            None
        }
    }
}

impl DirectDraw {
    pub(super) fn create(&mut self, call: &Call, object: Object) -> Result<()> {
        let address = self.new_object(call, 1);
        self.version6.by_address.insert(address, object);
        self.version6.check()
    }

    /// Gives a device of Direct3D 6 what its objects now say, and tells whether it has a material.
    pub(super) fn prepare_version6(&mut self, address: u64) -> Option<bool> {
        let &mut DeviceState { viewport, material, .. } = self.version6.device(address)?;
        let (objects, settings) = (&self.version6, &mut self.devices.get_mut(&address)?.settings);
        if let Some(Object::Viewport(viewport)) = objects.by_address.get(&viewport) {
            (settings.viewport, settings.clip_volume) = (viewport.area, viewport.clip_volume);
            let light =
                |address| if let Object::Light(light) = objects.by_address.get(address)? { *light } else { None };
            settings.lights = (0..).zip(viewport.lights.iter().filter_map(light)).collect();
            settings.enabled_lights = settings.lights.keys().copied().collect();
        }
        if let Some(&MaterialObject { material, .. }) = objects.material(material) {
            // A power of zero turns highlights off.
            settings.material =
                if material.power > 0.0 { material } else { Material { specular: [0.0; 4], ..material } };
        }
        Some(material != 0)
    }

    fn this_viewport(&mut self, call: &Call) -> Option<&mut Viewport> {
        self.version6.viewport(self.object(call, 0))
    }

    pub(super) fn add_viewport(&mut self, call: &Call) {
        let (device, viewport) = (self.object(call, 0), self.object(call, 1));
        self.version6.viewport(viewport).into_iter().for_each(|viewport| viewport.device = device);
    }

    pub(super) fn set_current_viewport(&mut self, call: &Call) {
        let (device, viewport) = (self.object(call, 0), self.object(call, 1));
        self.version6.device(device).into_iter().for_each(|device| device.viewport = viewport);
    }

    /// A viewport says which part of the projected space fills it: by its edges, or in the older structure by a scale.
    pub(super) fn set_viewport(&mut self, call: &Call) {
        let (given, Some(viewport)) = (call.arg(1), self.this_viewport(call)) else { return };
        let (float, settings::Viewport { rect, depth: [near, far] }) =
            (|name| given.member(name).f32(), values::viewport(given));
        let (scale, offset) = if given.member("dvClipWidth").is_null() {
            (
                Vec3::new(
                    2.0 * float("dvScaleX") / rect.width as f32,
                    2.0 * float("dvScaleY") / rect.height as f32,
                    1.0,
                ),
                Vec3::ZERO,
            )
        } else {
            let scale = Vec3::new(2.0 / float("dvClipWidth"), 2.0 / float("dvClipHeight"), 1.0 / (far - near));
            (scale, Vec3::new(-1.0, 1.0, 0.0) - scale * Vec3::new(float("dvClipX"), float("dvClipY"), near))
        };
        let volume = Mat4::from_translation(offset) * Mat4::from_scale(scale);
        viewport.clip_volume = if volume.is_finite() { Matrix(volume.to_cols_array_2d()) } else { Matrix::IDENTITY };
        viewport.area = settings::Viewport { rect, depth: [0.0, 1.0] };
    }

    pub(super) fn set_background(&mut self, call: &Call) {
        self.this_viewport(call).into_iter().for_each(|viewport| viewport.background = call.arg(1).u32());
    }

    pub(super) fn add_light(&mut self, call: &Call) -> Result<()> {
        let (light, Some(viewport)) = (self.object(call, 1), self.this_viewport(call)) else { return Ok(()) };
        viewport.lights.push(light);
        LIGHTS.check(viewport.lights.len() as u64).map(drop)
    }

    pub(super) fn delete_light(&mut self, call: &Call) {
        let light = self.object(call, 1);
        self.this_viewport(call).into_iter().for_each(|viewport| viewport.lights.retain(|&other| other != light));
    }

    /// The recording lacks a light's flags, so it is taken to be on, with highlights.
    pub(super) fn set_light(&mut self, call: &Call) {
        if let Some(Object::Light(light)) = self.version6.by_address.get_mut(&self.object(call, 0)) {
            *light = Some(values::light(call.arg(1)));
        }
    }

    pub(super) fn set_material(&mut self, call: &Call) {
        if let Some(Object::Material(object)) = self.version6.by_address.get_mut(&self.object(call, 0)) {
            *object = MaterialObject {
                material: values::material(call.arg(1)),
                has_texture: call.arg(1).member("hTexture").bool(),
            };
        }
    }

    pub(super) fn get_material_handle(&mut self, call: &Call) -> Result<()> {
        self.version6.materials.insert(values::output(call.arg(2)) as u32, self.object(call, 0));
        self.version6.check()
    }

    pub(super) fn get_texture_handle(&mut self, call: &Call) -> Result<()> {
        let handle = self.part(call, 0).map(|this| (values::output(call.arg(2)) as u32, this.id));
        self.version6.textures.extend(handle);
        self.version6.check()
    }

    /// The device of the viewport that is being cleared, with that viewport's area. A draw brings the current one back.
    fn clearing(&mut self, call: &Call) -> Option<com::OnDevice<'_>> {
        let &mut Viewport { device, area, .. } = self.this_viewport(call)?;
        let on = self.on_device(device)?;
        on.device.settings.viewport = area;
        Some(on)
    }

    pub(super) fn clear_viewport(&mut self, call: &Call) {
        self.clearing(call).into_iter().for_each(|mut on| com::device::clear(&mut on, call));
    }

    pub(super) fn clear_to_background(&mut self, call: &Call) {
        let handle = self.this_viewport(call).map_or(0, |viewport| viewport.background);
        let background = self.version6.material(handle);
        if background.is_some_and(|background| background.has_texture) {
            self.sink.notice(
                WarningKind::Approximate,
                "a viewport is cleared to the colour of its background, without the texture",
            );
        }
        let color = background.map_or([0.0; 4], |background| background.material.diffuse);
        let values = com::device::clear_values(call.arg(3).u32(), color, 1.0, 0);
        self.clearing(call).into_iter().for_each(|mut on| com::device::clear_with(&mut on, call, &values));
    }

    pub(super) fn set_light_state(&mut self, call: &Call) {
        let (this, value) = (self.object(call, 0), call.arg(2).u32());
        let state = match call.arg(1).u32() {
            1 => return self.version6.device(this).into_iter().for_each(|device| device.material = value),
            2 => render::AMBIENT,
            4 => render::FOGVERTEXMODE,
            5 => render::FOGSTART,
            6 => render::FOGEND,
            7 => render::FOGDENSITY,
            8 => render::COLORVERTEX,
            _ => return,
        };
        self.on_device(this).into_iter().for_each(|on| on.device.settings.set(Setting::Render(state, value)));
    }

    pub(super) fn set_render_state(&mut self, call: &Call) -> Result<()> {
        const TEXTUREHANDLE: usize = 1;
        const TEXTUREMAPBLEND: usize = 21;
        let (this, value) = (self.object(call, 0), call.arg(2).u32());
        match index(call, 1) {
            TEXTUREHANDLE => {
                let texture = self.version6.textures.get(&value).and_then(|&id| self.resources.hold(id));
                self.bind_texture(this, 0, texture);
            }
            TEXTUREMAPBLEND => {
                if let Some(device) = self.version6.device(this).filter(|device| device.blend != value) {
                    (device.blend, device.blend_holds) = (value, true);
                    self.apply_blend(this);
                }
            }
            // Lighting is not yet a matter of render states.
            render::CLIPPING.. => {}
            _ => return self.on_device(this).map_or(Ok(()), |mut on| device::set_render_state(&mut on, call)),
        }
        Ok(())
    }

    pub(super) fn set_stage_state(&mut self, call: &Call) -> Result<()> {
        let this = self.object(call, 0);
        let Some(mut on) = self.on_device(this) else { return Ok(()) };
        let states = on.device.settings.stages.get(index(call, 1));
        let changes =
            states.is_some_and(|states| device::stage_states(call).any(|(state, value)| states.get(state) != value));
        device::set_stage_state(&mut on, call)?;
        self.version6.device(this).into_iter().for_each(|device| device.blend_holds &= !changes);
        Ok(())
    }

    pub(super) fn set_texture(&mut self, call: &Call) {
        let texture = self.part(call, 2).and_then(|part| self.resources.hold(part.id));
        self.bind_texture(self.object(call, 0), index(call, 1), texture);
    }

    fn bind_texture(&mut self, device: u64, stage: usize, texture: Option<Hold>) {
        self.on_device(device)
            .into_iter()
            .for_each(|on| on.device.settings.set(Setting::Texture(stage, texture.clone())));
        self.apply_blend(device);
    }

    fn apply_blend(&mut self, address: u64) {
        let mode = self.version6.device(address).filter(|device| device.blend_holds).map(|device| device.blend);
        if let Some((mode, device)) = mode.zip(self.devices.get_mut(&address)) {
            set_first_stage(&mut device.settings, mode, &mut self.resources);
        }
    }
}

/// Makes the first stage do what a `D3DTBLEND_` does with the texture that it has.
fn set_first_stage(settings: &mut Settings, mode: u32, resources: &mut Resources) {
    const TEXTURE: u32 = 2;
    const CURRENT: u32 = 1;
    let texture = settings.textures[0].as_ref().and_then(|texture| resources.pixmap(texture.id()));
    let has_alpha = texture.is_none_or(|texture| texture.format().has_alpha());
    let (color, alpha) = match mode {
        1 | 5 | 7 => (op::SELECTARG1, op::SELECTARG1), // DECAL, DECALMASK, COPY
        3 => (op::BLENDTEXTUREALPHA, op::SELECTARG2),  // DECALALPHA
        4 => (op::MODULATE, op::MODULATE),             // MODULATEALPHA
        8 => (op::ADD, op::SELECTARG2),                // ADD
        _ if has_alpha => (op::MODULATE, op::SELECTARG1),
        _ => (op::MODULATE, op::SELECTARG2),
    };
    let states = [
        (stage::COLOROP, color),
        (stage::COLORARG1, TEXTURE),
        (stage::COLORARG2, CURRENT),
        (stage::ALPHAOP, alpha),
        (stage::ALPHAARG1, TEXTURE),
        (stage::ALPHAARG2, CURRENT),
    ];
    states.into_iter().for_each(|(state, value)| settings.set(Setting::Stage(0, state, value)));
}
