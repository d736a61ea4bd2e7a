//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// AVX2 twins of the loops in vector.go and activation.go.

// EACH runs step on CX elements, at index AX: eight at a time, then singly, with
// the same arithmetic. A step gets the instruction that moves its elements and
// the names under which that instruction knows registers 0 to 3.
#define EACH(step, body) \
	XORL AX, AX; \
	MOVQ CX, BX; \
	ANDQ $-8, BX; \
	JZ   rest; \
eight: \
	step(body, VMOVUPS, Y0, Y1, Y2, Y3); \
	ADDQ $8, AX; \
	CMPQ AX, BX; \
	JLT  eight; \
rest: \
	CMPQ AX, CX; \
	JGE  done; \
	step(body, VMOVSS, X0, X1, X2, X3); \
	INCQ AX; \
	JMP  rest; \
done: \
	VZEROUPPER

#define STEP1(body, move, r0, r1, r2, r3) move (SI)(AX*4), r0; body; move r0, (DI)(AX*4)
#define STEP2(body, move, r0, r1, r2, r3) move (SI)(AX*4), r0; move (DX)(AX*4), r1; body; move r0, (DI)(AX*4)

// UNARY and BINARY make a function of body, which turns Y0, or Y0 and Y1, into Y0.
#define UNARY(body) \
	MOVQ dst_base+0(FP), DI; \
	MOVQ dst_len+8(FP), CX; \
	MOVQ x_base+24(FP), SI; \
	EACH(STEP1, body); \
	RET

#define BINARY(body) \
	MOVQ dst_base+0(FP), DI; \
	MOVQ dst_len+8(FP), CX; \
	MOVQ x_base+24(FP), SI; \
	MOVQ y_base+48(FP), DX; \
	EACH(STEP2, body); \
	RET

// CONSTANT defines eight copies of a value.
#define CONSTANT(name, v) \
	DATA name+0(SB)/4, $v; DATA name+4(SB)/4, $v; DATA name+8(SB)/4, $v; DATA name+12(SB)/4, $v; \
	DATA name+16(SB)/4, $v; DATA name+20(SB)/4, $v; DATA name+24(SB)/4, $v; DATA name+28(SB)/4, $v; \
	GLOBL name(SB), RODATA|NOPTR, $32

CONSTANT(one<>, 1.0)
CONSTANT(sign<>, 0x80000000)
CONSTANT(tiny<>, 1e-30)
CONSTANT(log2e<>, 1.44269504089)
CONSTANT(ln2<>, 0.69314718056)
CONSTANT(rootHalf<>, 0.70710678119)
CONSTANT(rounder<>, 12582912.0) // 1.5·2^23: adding it leaves a whole number in the low bits
CONSTANT(upper<>, 60.0)
CONSTANT(lower<>, -60.0)
CONSTANT(by2<>, 0.5)
CONSTANT(by3<>, 0.33333333333)
CONSTANT(by5<>, 0.2)
CONSTANT(by6<>, 0.16666666667)
CONSTANT(by7<>, 0.14285714286)
CONSTANT(by24<>, 0.04166666667)
CONSTANT(by120<>, 0.00833333333)
CONSTANT(by720<>, 0.00138888889)

#define ADD VADDPS Y1, Y0, Y0
TEXT ·add(SB), NOSPLIT, $0-72
	BINARY(ADD)

#define ADD_SCALED VFMADD231PS Y1, Y8, Y0
TEXT ·addScaled(SB), NOSPLIT, $0-76
	VBROADCASTSS a+72(FP), Y8
	BINARY(ADD_SCALED)

#define MUL VMULPS Y1, Y0, Y0
TEXT ·mul(SB), NOSPLIT, $0-72
	BINARY(MUL)

#define AFFINE VFMADD213PS Y9, Y8, Y0
TEXT ·affine(SB), NOSPLIT, $0-56
	VBROADCASTSS a+48(FP), Y8
	VBROADCASTSS b+52(FP), Y9
	UNARY(AFFINE)

#define MAXIMUM VMAXPS Y1, Y0, Y0
TEXT ·maximum(SB), NOSPLIT, $0-72
	BINARY(MAXIMUM)

#define DIV VDIVPS Y1, Y0, Y0
TEXT ·div(SB), NOSPLIT, $0-72
	BINARY(DIV)

#define BLEND VMULPS Y8, Y0, Y0; VFMADD231PS Y1, Y9, Y0
TEXT ·blend(SB), NOSPLIT, $0-80
	VBROADCASTSS keep+72(FP), Y8
	VBROADCASTSS a+76(FP), Y9
	BINARY(BLEND)

#define TENT VSUBPS Y8, Y0, Y0; VANDNPS Y0, Y7, Y0; VFMADD213PS Y11, Y9, Y0; VMAXPS Y0, Y10, Y0
TEXT ·tent(SB), NOSPLIT, $0-60
	VMOVUPS      sign<>(SB), Y7
	VBROADCASTSS centre+48(FP), Y8
	VBROADCASTSS slope+52(FP), Y9
	VBROADCASTSS floor+56(FP), Y10
	VMOVUPS      one<>(SB), Y11
	UNARY(TENT)

#define SQRT VSQRTPS Y0, Y0
TEXT ·sqrt(SB), NOSPLIT, $0-48
	UNARY(SQRT)

#define RELU VMAXPS Y0, Y8, Y0
TEXT ·relu(SB), NOSPLIT, $0-48
	VXORPS Y8, Y8, Y8
	UNARY(RELU)

#define RELU_GRAD VCMPPS $1, Y1, Y8, Y1; VANDPS Y1, Y0, Y0
TEXT ·reluGrad(SB), NOSPLIT, $0-72
	VXORPS Y8, Y8, Y8
	BINARY(RELU_GRAD)

#define LOGISTIC_GRAD VFNMADD213PS Y1, Y1, Y1; MUL
TEXT ·logisticGrad(SB), NOSPLIT, $0-72
	BINARY(LOGISTIC_GRAD)

#define TANH_GRAD VFNMADD213PS one<>(SB), Y1, Y1; MUL
TEXT ·tanhGrad(SB), NOSPLIT, $0-72
	BINARY(TANH_GRAD)

#define LOAD_EXP \
	VMOVUPS upper<>(SB), Y8; VMOVUPS lower<>(SB), Y9; VMOVUPS rounder<>(SB), Y10; VMOVUPS one<>(SB), Y11

// BOUNDED_EXP splits x into n·ln 2 + r, sums Taylor's series for e^r, and multiplies by 2^n.
#define BOUNDED_EXP \
	VMINPS       Y0, Y8, Y0; \
	VMAXPS       Y0, Y9, Y0; \
	VMOVAPS      Y10, Y1; \
	VFMADD231PS  log2e<>(SB), Y0, Y1; \
	VSUBPS       Y10, Y1, Y2; \
	VFNMADD231PS ln2<>(SB), Y2, Y0; \
	VMOVUPS      by720<>(SB), Y2; \
	VFMADD213PS  by120<>(SB), Y0, Y2; \
	VFMADD213PS  by24<>(SB), Y0, Y2; \
	VFMADD213PS  by6<>(SB), Y0, Y2; \
	VFMADD213PS  by2<>(SB), Y0, Y2; \
	VFMADD213PS  Y11, Y0, Y2; \
	VFMADD213PS  Y11, Y0, Y2; \
	VPSLLD       $23, Y1, Y1; \
	VPADDD       Y11, Y1, Y1; \
	VMULPS       Y1, Y2, Y0

#define EXP VCMPPS $1, Y9, Y0, Y3; BOUNDED_EXP; VANDNPS Y0, Y3, Y0
TEXT ·exp(SB), NOSPLIT, $0-48
	LOAD_EXP
	UNARY(EXP)

#define LOGISTIC VXORPS sign<>(SB), Y0, Y0; BOUNDED_EXP; VADDPS Y11, Y0, Y0; VDIVPS Y0, Y11, Y0
TEXT ·logistic(SB), NOSPLIT, $0-48
	LOAD_EXP
	UNARY(LOGISTIC)

// RATIO turns v into (v-1) / (v+1).
#define RATIO VADDPS Y11, Y0, Y2; VSUBPS Y11, Y0, Y0; VDIVPS Y2, Y0, Y0

#define TANH VADDPS Y0, Y0, Y0; BOUNDED_EXP; RATIO
TEXT ·tanh(SB), NOSPLIT, $0-48
	LOAD_EXP
	UNARY(TANH)

// LOG splits x into 2^n·m with m near 1, and sums the series ln m = 2(s + s³/3 + …) for s = (m-1) / (m+1).
#define LOG \
	VPSUBD      rootHalf<>(SB), Y0, Y1; \
	VPSRAD      $23, Y1, Y1; \
	VPSLLD      $23, Y1, Y2; \
	VPSUBD      Y2, Y0, Y0; \
	VCVTDQ2PS   Y1, Y1; \
	RATIO; \
	VMULPS      Y0, Y0, Y3; \
	VMOVUPS     by7<>(SB), Y2; \
	VFMADD213PS by5<>(SB), Y3, Y2; \
	VFMADD213PS by3<>(SB), Y3, Y2; \
	VFMADD213PS Y11, Y3, Y2; \
	VADDPS      Y0, Y0, Y0; \
	VMULPS      Y2, Y0, Y0; \
	VFMADD231PS ln2<>(SB), Y1, Y0

TEXT ·log(SB), NOSPLIT, $0-48
	VMOVUPS one<>(SB), Y11
	UNARY(LOG)

// FOLD combines the eight lanes of Y4 into the first of X4.
#define FOLD(op) \
	VEXTRACTF128 $1, Y4, X0; op X0, X4, X4; \
	VMOVHLPS     X4, X4, X0; op X0, X4, X4; \
	VMOVSHDUP    X4, X0; op X0, X4, X4

// REDUCE runs eight on each whole vector, folds Y4 with op, and runs single on each element left.
#define REDUCE(eight, op, single) \
	XORL AX, AX; \
	MOVQ CX, BX; \
	ANDQ $-8, BX; \
	JZ   rest; \
whole: \
	eight; \
	ADDQ $8, AX; \
	CMPQ AX, BX; \
	JLT  whole; \
	FOLD(op); \
rest: \
	CMPQ AX, CX; \
	JGE  done; \
	single; \
	INCQ AX; \
	JMP  rest; \
done: \
	VZEROUPPER

#define DOT8 VMOVUPS (SI)(AX*4), Y0; VMULPS (DX)(AX*4), Y0, Y0; VADDPS Y0, Y4, Y4
#define DOT1 VMOVSS (SI)(AX*4), X0; VMULSS (DX)(AX*4), X0, X0; VADDSS X0, X4, X4
TEXT ·dot(SB), NOSPLIT, $0-52
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), DX
	VXORPS Y4, Y4, Y4
	REDUCE(DOT8, VADDPS, DOT1)
	MOVSS  X4, ret+48(FP)
	RET

#define SUM8 VADDPS (SI)(AX*4), Y4, Y4
#define SUM1 VADDSS (SI)(AX*4), X4, X4
TEXT ·sum(SB), NOSPLIT, $0-28
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	VXORPS Y4, Y4, Y4
	REDUCE(SUM8, VADDPS, SUM1)
	MOVSS  X4, ret+24(FP)
	RET

#define MAX8 VMAXPS (SI)(AX*4), Y4, Y4
#define MAX1 VMAXSS (SI)(AX*4), X4, X4
TEXT ·greatest(SB), NOSPLIT, $0-28
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS (SI), Y4
	REDUCE(MAX8, VMAXPS, MAX1)
	MOVSS        X4, ret+24(FP)
	RET

#define FLUSH(y) VANDNPS y, Y7, Y4; VCMPPS $1, tiny<>(SB), Y4, Y4; VANDNPS y, Y4, y

// ADAM updates w, m and v in Y0, Y2 and Y3 from g in Y1.
#define ADAM \
	VMULPS       Y8, Y1, Y1; \
	VSUBPS       Y1, Y2, Y2; \
	VFMADD213PS  Y1, Y9, Y2; \
	FLUSH(Y2); \
	VMULPS       Y1, Y1, Y1; \
	VMULPS       Y10, Y3, Y3; \
	VFMADD231PS  Y1, Y14, Y3; \
	FLUSH(Y3); \
	VSQRTPS      Y3, Y1; \
	VADDPS       Y12, Y1, Y1; \
	VDIVPS       Y1, Y2, Y1; \
	VMULPS       Y13, Y0, Y0; \
	VFNMADD231PS Y11, Y1, Y0

#define STEP4(body, move, r0, r1, r2, r3) \
	move (DI)(AX*4), r0; move (SI)(AX*4), r1; move (R8)(AX*4), r2; move (R9)(AX*4), r3; \
	body; \
	move r0, (DI)(AX*4); move r2, (R8)(AX*4); move r3, (R9)(AX*4)

TEXT ·adam(SB), NOSPLIT, $0-104
	MOVQ         w_base+0(FP), DI
	MOVQ         w_len+8(FP), CX
	MOVQ         g_base+24(FP), SI
	MOVQ         m_base+48(FP), R8
	MOVQ         v_base+72(FP), R9
	MOVQ         s+96(FP), DX
	VMOVUPS      sign<>(SB), Y7
	VBROADCASTSS AdamStep_Scale(DX), Y8
	VBROADCASTSS AdamStep_Beta1(DX), Y9
	VBROADCASTSS AdamStep_Beta2(DX), Y10
	VBROADCASTSS AdamStep_Rate(DX), Y11
	VBROADCASTSS AdamStep_Epsilon(DX), Y12
	VBROADCASTSS AdamStep_Keep(DX), Y13
	VMOVUPS      one<>(SB), Y14
	VSUBPS       Y10, Y14, Y14
	EACH(STEP4, ADAM)
	RET
