//! The lighting equation, which OpenGL and Direct3D share but for the shape of a spot.

use fillrate_stream::{Color, Light, Lighting, Material, Reflectance};
use glam::{Vec3, Vec4};

/// The primary and secondary colour of a vertex at `position` in eye space, given those that it came with.
pub(crate) fn light(
    lighting: &Lighting,
    material: &Material,
    position: Vec3,
    normal: Vec3,
    own: [Color; 2],
) -> [Color; 2] {
    let of = |reflectance| match reflectance {
        Reflectance::Fixed(color) => color,
        Reflectance::Primary => own[0],
        Reflectance::Secondary => own[1],
    };
    let gloss = rgb(of(material.specular));
    let towards_viewer = lighting.viewer.map_or_else(|| -position.normalize_or_zero(), Vec3::from);
    let (mut ambient, mut diffuse, mut specular) = (rgb(lighting.ambient), Vec3::ZERO, Vec3::ZERO);
    for light in &lighting.lights {
        let (towards_light, strength) = reach(light, position);
        ambient += rgb(light.ambient) * strength;
        let facing = normal.dot(towards_light);
        if facing > 0.0 && strength != 0.0 {
            diffuse += rgb(light.diffuse) * (facing * strength);
            if rgb(light.specular) * gloss != Vec3::ZERO
                && let highlight = normal.dot((towards_light + towards_viewer).normalize_or_zero())
                && highlight > 0.0
            {
                specular += rgb(light.specular) * (power(highlight, material.shininess) * strength);
            }
        }
    }
    let matte = rgb(of(material.emission)) + ambient * rgb(of(material.ambient)) + diffuse * rgb(of(material.diffuse));
    let gloss = specular * gloss;
    let (primary, secondary) = if lighting.separate_specular { (matte, gloss) } else { (matte + gloss, Vec3::ZERO) };
    [primary.extend(of(material.diffuse)[3]).into(), secondary.extend(1.0).into()]
}

/// The direction from a point towards a light, and how much of the light arrives.
fn reach(light: &Light, point: Vec3) -> (Vec3, f32) {
    let position = Vec4::from(light.position);
    let (towards, attenuation) = if position.w == 0.0 {
        (position.truncate().normalize_or_zero(), 1.0)
    } else {
        let offset = position.truncate() / position.w - point;
        let (distance, [a, b, c]) = (offset.length(), light.attenuation);
        let curve = |at: f32| a + (b + c * at) * at;
        let attenuation = match light.range {
            Some(range) if light.fades && distance < range => curve(1.0 - distance / range),
            Some(range) if light.fades || distance > range => 0.0,
            _ => (1.0 / curve(distance)).min(1e30),
        };
        (offset.normalize_or_zero(), attenuation)
    };
    let cone = light.spot.as_ref().map_or(1.0, |spot| {
        let cosine = -towards.dot(Vec3::from(spot.direction).normalize_or_zero());
        match spot.inner {
            _ if cosine < spot.cutoff => 0.0,
            Some(inner) if cosine >= inner => 1.0,
            Some(inner) => libm::powf((cosine - spot.cutoff) / (inner - spot.cutoff), spot.exponent),
            None => libm::powf(cosine.max(0.0), spot.exponent),
        }
    });
    (towards, attenuation * cone)
}

/// For a base above zero. It takes half the time of `powf`, and errs by far less than a step of colour.
fn power(base: f32, exponent: f32) -> f32 {
    libm::exp2f(exponent * libm::log2f(base))
}

fn rgb([r, g, b, _]: Color) -> Vec3 {
    Vec3::new(r, g, b)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fillrate_stream::{Spot, WHITE};

    fn red_at_origin(light: Light) -> f32 {
        let material = Material::default().with_diffuse(Reflectance::Primary);
        super::light(&Lighting::default().with_lights(vec![light]), &material, Vec3::ZERO, Vec3::Z, [WHITE; 2])[0][0]
    }

    #[test]
    fn diffuse_light_falls_with_angle_and_distance() {
        let light = Light::default().with_position([3.0, 0.0, 4.0, 1.0]).with_attenuation([1.0, 0.1, 0.02]);
        assert!((red_at_origin(light.clone()) - 0.8 / 2.0).abs() < 1e-6);
        let fading = light.clone().with_range(Some(10.0)).with_fades(true).with_attenuation([0.0, 1.0, 1.0]);
        assert!((red_at_origin(fading) - 0.8 * (0.5 + 0.25)).abs() < 1e-6);
        assert_eq!(red_at_origin(light.with_range(Some(4.9))), 0.0);
    }

    #[test]
    fn a_spot_fades_by_the_cosine_or_between_its_cones() {
        let lit = |spot| red_at_origin(Light::default().with_position([3.0, 0.0, 4.0, 1.0]).with_spot(Some(spot)));
        let spot = Spot::default().with_exponent(2.0).with_cutoff(0.7);
        assert!((lit(spot.clone()) - 0.8 * 0.64).abs() < 1e-6);
        assert!((lit(spot.clone().with_inner(Some(0.9))) - 0.8 * 0.25).abs() < 1e-6);
        assert_eq!(lit(spot.with_cutoff(0.81)), 0.0);
    }
}
