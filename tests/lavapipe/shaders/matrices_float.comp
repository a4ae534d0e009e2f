#version 460
// Matrix arithmetic, on operands in both orders of storage.
layout(local_size_x = 4) in;
struct Operands { mat4 a; mat2x3 b; mat3x2 c; mat3 d; mat2 e; vec4 v; vec3 w; };
layout(binding = 0) readonly buffer In { Operands byColumn[8]; layout(row_major) Operands byRow[8]; };
struct Results { mat4 square; mat3 product; mat2x4 outer; mat3x2 flipped; mat4 inverse4; mat3 inverse3; mat2 inverse2;
                 vec4 right; vec2 left; vec3 determinants; vec3 column; };
layout(binding = 1) writeonly buffer Out { layout(row_major) Results results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  Operands x = byColumn[id];
  results[id].square = x.a * byRow[id].a * 0.5;
  results[id].product = x.b * byRow[id].c;
  results[id].outer = outerProduct(x.v, x.w.xy);
  results[id].flipped = transpose(byRow[id].b);
  results[id].inverse4 = inverse(x.a + mat4(9));
  results[id].inverse3 = inverse(x.d + mat3(7));
  results[id].inverse2 = inverse(x.e + mat2(5));
  results[id].right = x.a * x.v;
  results[id].left = x.w * x.b;
  results[id].determinants = vec3(determinant(x.a), determinant(x.d), determinant(x.e));
  results[id].column = byRow[id].b[id % 2] + byRow[id].d[id % 3][(id + 1) % 3];
}
