#version 460
// Subgroup arithmetic on floats, and the instructions that return a second result through a pointer.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec2 given[]; };
layout(binding = 1) writeonly buffer Out { vec2 results[32][10]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  vec2 x = given[id];
  results[id][0] = subgroupAdd(x);
  results[id][1] = subgroupInclusiveMul(x);
  results[id][2] = subgroupExclusiveAdd(x);
  if (x.x > 0) {
    results[id][3] = subgroupMin(x);
    results[id][4] = subgroupExclusiveMax(x);
  }
  vec2 whole;
  results[id][5] = modf(x * 3, whole);
  results[id][6] = whole;
  ivec2 exponent;
  results[id][7] = frexp(x, exponent);
  results[id][8] = vec2(exponent);
}
