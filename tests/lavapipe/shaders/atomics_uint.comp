#version 460
// Atomics on buffers and workgroup memory, used so that the order of invocations does not show.
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { uint given[]; };
layout(binding = 1) buffer Out { uint totals[8]; int extremes[2]; uint own[64][4]; uint results[]; };
shared uint histogram[8];
shared uint tickets;

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint x = given[id];
  if (gl_LocalInvocationIndex < 8) histogram[gl_LocalInvocationIndex] = 0;
  if (gl_LocalInvocationIndex == 0) tickets = 0;
  barrier();
  atomicAdd(totals[0], x);
  atomicMin(totals[1], x);
  atomicMax(totals[2], x);
  atomicAnd(totals[3], x | given[id + 64] | given[id + 128] | 0xFF00FFu);
  atomicOr(totals[4], x & given[id + 64] & given[id + 128] & 0xFF00FFu);
  atomicXor(totals[5], x);
  atomicMin(extremes[0], int(x));
  atomicMax(extremes[1], int(x));
  atomicAdd(histogram[x % 8], 1);
  if (x % 3 == 0) atomicAdd(tickets, id);
  barrier();
  results[id * 6] = histogram[id % 8];
  results[id * 6 + 1] = tickets;
  results[id * 6 + 2] = atomicExchange(own[id][0], x);
  results[id * 6 + 3] = atomicCompSwap(own[id][1], id % 2 == 0 ? own[id][1] : x, id);
  results[id * 6 + 4] = atomicAdd(own[id][2], x);
  results[id * 6 + 5] = atomicMin(own[id][3], x);
}
