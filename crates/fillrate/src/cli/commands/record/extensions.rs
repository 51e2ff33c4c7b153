//! The OpenGL extensions that a recorded program is offered.
//!
//! Mesa's own cap by year is not enough. It dates frame buffer objects to 2000 and cannot switch them off alone, so
//! apitrace is given the list to report in the driver's place.

/// The last year of the cards that `PERIOD` describes.
pub const LAST_YEAR: u16 = 2001;

/// Extensions that Mesa dates to the period, but that its cards lacked or that lead off the fixed-function path.
///
/// Only those that Mesa can switch off belong here: at one that it cannot, version 22.3 drops multitexture as well.
pub const HIDDEN_BY_MESA: &str = "-GL_3DFX_texture_compression_FXT1 -GL_ARB_framebuffer_sRGB -GL_ARB_occlusion_query \
    -GL_ARB_shadow -GL_ATI_fragment_shader -GL_EXT_stencil_two_side -GL_NV_copy_depth_to_color -GL_NV_depth_clamp \
    -GL_NV_half_float -GL_NV_texture_rectangle";

/// The fixed-function extensions of the period's cards that Mesa implements, by the year that Mesa gives them.
const PERIOD: [(u16, &str); 7] = [
    (
        1995,
        "ARB_multisample EXT_abgr EXT_bgra EXT_blend_color EXT_blend_minmax EXT_blend_subtract EXT_copy_texture \
         EXT_subtexture EXT_texture_object EXT_vertex_array",
    ),
    (1996, "EXT_compiled_vertex_array EXT_texture EXT_texture3D"),
    (
        1997,
        "ARB_point_parameters EXT_draw_range_elements EXT_packed_pixels EXT_point_parameters EXT_rescale_normal \
         EXT_separate_specular_color EXT_texture_edge_clamp SGIS_generate_mipmap SGIS_texture_border_clamp \
         SGIS_texture_edge_clamp SGIS_texture_lod",
    ),
    (1998, "ARB_multitexture IBM_texture_mirrored_repeat"),
    (
        1999,
        "ARB_texture_cube_map ARB_texture_env_add ARB_transpose_matrix EXT_fog_coord EXT_multi_draw_arrays \
         EXT_secondary_color EXT_texture_env_add EXT_texture_filter_anisotropic EXT_texture_lod_bias NV_blend_square \
         NV_light_max_exponent NV_texgen_reflection NV_texture_env_combine4 S3_s3tc",
    ),
    (
        2000,
        "ARB_texture_border_clamp ARB_texture_compression EXT_texture_compression_s3tc EXT_texture_env_combine \
         EXT_texture_env_dot3 NV_packed_depth_stencil",
    ),
    (
        2001,
        "ARB_texture_env_combine ARB_texture_env_crossbar ARB_texture_env_dot3 ARB_texture_mirrored_repeat \
         ARB_window_pos EXT_texture_cube_map NV_fog_distance",
    ),
];

/// The text of a `gltrace.conf` that describes a card of `year`, unless that is after the period.
pub fn apitrace_config(year: u16) -> Option<String> {
    // apitrace takes an empty list for no list.
    let known = PERIOD.iter().filter(|(since, _)| *since <= year.max(PERIOD[0].0));
    let names: Vec<_> =
        known.flat_map(|(_, names)| names.split_whitespace()).map(|name| format!("GL_{name}")).collect();
    (year <= LAST_YEAR).then(|| format!("GL_EXTENSIONS = \"{}\"\nGL_MAX_TEXTURE_SIZE = 2048\n", names.join(" ")))
}
