#version 460
// Subgroup operations with all lanes active, in the arms of a branch, and in a loop that lanes leave one by one.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint given[]; };
layout(binding = 1) writeonly buffer Out { uint results[32][128]; };

uint next = 0;
void put(uint value) { results[gl_GlobalInvocationID.x][next++] = value; }

void everything(uint x) {
  put(subgroupAdd(x)); put(subgroupMul(x | 1)); put(subgroupMin(x)); put(subgroupMax(x));
  put(subgroupMin(int(x))); put(subgroupMax(int(x))); put(subgroupAnd(x)); put(subgroupOr(x)); put(subgroupXor(x));
  put(subgroupInclusiveAdd(x)); put(subgroupExclusiveAdd(x)); put(subgroupExclusiveMul(x | 1));
  put(subgroupExclusiveMin(x)); put(subgroupExclusiveMax(int(x))); put(subgroupExclusiveAnd(x));
  put(uint(subgroupElect())); put(uint(subgroupAll(x % 8 != 0))); put(uint(subgroupAny(x % 8 == 0)));
  put(uint(subgroupAllEqual(x % 2))); put(subgroupBroadcastFirst(x));
  uvec4 ballot = subgroupBallot(x % 3 != 0);
  put(ballot.x); put(subgroupBallotBitCount(ballot));
  put(subgroupBallotInclusiveBitCount(ballot)); put(subgroupBallotExclusiveBitCount(ballot));
  put(subgroupBallotFindLSB(ballot)); put(subgroupBallotFindMSB(ballot));
  put(uint(subgroupBallotBitExtract(ballot, 2))); put(uint(subgroupInverseBallot(ballot)));
}

void main() {
  uint x = given[gl_GlobalInvocationID.x];
  put(gl_SubgroupID); put(gl_NumSubgroups); put(gl_SubgroupInvocationID); put(gl_SubgroupSize);
  put(gl_SubgroupEqMask.x); put(gl_SubgroupLtMask.x); put(gl_SubgroupLeMask.x); put(gl_SubgroupGtMask.x);
  put(gl_SubgroupGeMask.x);
  put(subgroupBroadcast(x, 3)); put(subgroupShuffle(x, x % gl_SubgroupSize)); put(subgroupShuffleXor(x, 3));
  put(subgroupShuffleUp(x, 1)); put(subgroupShuffleDown(x, 2)); put(subgroupQuadBroadcast(x, 1));
  put(subgroupQuadSwapHorizontal(x)); put(subgroupQuadSwapVertical(x)); put(subgroupQuadSwapDiagonal(x));
  everything(x);
  if (x % 2 == 0) {
    everything(x >> 1);
  } else {
    everything(x * 3);
  }
  uint total = 0;
  for (uint round = 0; round < x % 5; ++round) total += subgroupAdd(x + round);
  put(total);
  put(subgroupAdd(total));
}
