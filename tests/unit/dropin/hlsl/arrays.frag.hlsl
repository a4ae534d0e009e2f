// Arrays of descriptors: passed whole to a function, and with two dimensions.
[[vk::binding(0)]] Texture2D atlas[2][3];
[[vk::binding(1)]] Texture2D probes[300];
[[vk::binding(2)]] SamplerState smooth;
[[vk::binding(3)]] cbuffer Frame { uint row; uint column; };

float4 probe(Texture2D maps[300], uint at, float2 uv) { return maps[at].Sample(smooth, uv); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return atlas[row & 1][column % 3].Sample(smooth, uv) + probe(probes, column & 255, uv);
}
