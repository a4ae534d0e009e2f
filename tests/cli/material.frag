#version 450
// A permutation whose detail layer is switched off, and whose mask only steers a branch.
const bool kHasDetail = false;

layout(set = 0, binding = 0) uniform Scene { vec4 tint; int lights; } scene;
layout(set = 1, binding = 0) uniform sampler2D albedo;
layout(set = 1, binding = 1) uniform sampler2D detail;
layout(set = 1, binding = 2) uniform sampler2D mask;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 detailUv;
layout(location = 0) out vec4 color;

bool isMasked() { return texture(mask, uv).r < 0.5; }

void main() {
  vec4 surface = texture(albedo, uv);
  vec4 layer = texture(detail, detailUv);
  if (kHasDetail) surface *= layer;
  if (isMasked()) discard;
  vec4 sum = vec4(0.0);
  for (int light = 0; light < scene.lights; ++light) {
    if (light % 2 == 0) sum += surface * scene.tint;
  }
  color = sum;
}
