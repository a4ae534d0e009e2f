#version 460
// Narrow and wide members, padding, runtime arrays, and exchange through workgroup memory.
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4, local_size_y = 2, local_size_z = 2) in;
struct Record { uint8_t tag; u16vec3 shorts; uint64_t wide; i8vec4 bytes; uvec3 words; };
layout(binding = 0, scalar) readonly buffer In { uint header[3]; Record given[]; };
layout(binding = 1, std430) writeonly buffer Out { uint count; Record results[]; };
shared uvec3 exchanged[16];

void main() {
  uint id = gl_WorkGroupID.x * 16 + gl_LocalInvocationIndex;
  Record record = given[id * 3];
  exchanged[gl_LocalInvocationIndex] = record.words + gl_GlobalInvocationID + gl_NumWorkGroups * gl_LocalInvocationID;
  barrier();
  results[id].tag = record.tag + uint8_t(header[id % 3]);
  results[id].shorts = record.shorts.zxy;
  results[id].wide = record.wide * uint64_t(int64_t(record.bytes[id % 4]));
  results[id].bytes = record.bytes.wzyx;
  results[id].words = exchanged[15 - gl_LocalInvocationIndex];
  if (id == 0) count = given.length();
}
