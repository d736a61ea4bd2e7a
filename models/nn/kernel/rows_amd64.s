//go:build !purego

#include "textflag.h"

// Both functions keep a strip of columns in registers while they visit the rows.

#define AVX2(op) op(0, Y0, Y8); op(32, Y1, Y8); op(64, Y2, Y8); op(96, Y3, Y8); op(128, Y4, Y8); op(160, Y5, Y8); op(192, Y6, Y8); op(224, Y7, Y8)
#define AVX512(op) op(0, Z0, Z8); op(64, Z1, Z8); op(128, Z2, Z8); op(192, Z3, Z8)

// DI is the vector's strip, and AX that of a row.
#define ZERO(at, r, spare) VXORPS r, r, r
#define ZERO512(at, r, spare) VPXORD r, r, r
#define LOAD(at, r, spare) VMOVUPS at(DI), r
#define STORE(at, r, spare) VMOVUPS r, at(DI)
#define GATHER(at, r, spare) VADDPS at(AX), r, r
#define SCATTER(at, r, spare) VADDPS at(AX), r, spare; VMOVUPS spare, at(AX)

#define ARGUMENTS \
	MOVQ vector_base+0(FP), DI; \
	MOVQ vector_len+8(FP), CX; \
	MOVQ table_base+24(FP), SI; \
	MOVQ rows_base+48(FP), R8; \
	MOVQ rows_len+56(FP), R9; \
	LEAQ (CX*4), DX

#define STRIPS(strip, row, before, each, after) \
strip: \
	before; \
	XORL  BX, BX; \
row: \
	MOVL  (R8)(BX*4), AX; \
	IMULQ DX, AX; \
	ADDQ  SI, AX; \
	each; \
	INCQ  BX; \
	CMPQ  BX, R9; \
	JLT   row; \
	after; \
	ADDQ  $256, DI; \
	ADDQ  $256, SI; \
	SUBQ  $64, CX; \
	JNZ   strip; \
	VZEROUPPER; \
	RET

TEXT ·sumRows(SB), NOSPLIT, $0-72
	ARGUMENTS
	CMPB ·wide(SB), $0
	JNE  strip512
	STRIPS(strip256, row256, AVX2(ZERO), AVX2(GATHER), AVX2(STORE))
	STRIPS(strip512, row512, AVX512(ZERO512), AVX512(GATHER), AVX512(STORE))

TEXT ·addToRows(SB), NOSPLIT, $0-72
	ARGUMENTS
	CMPB ·wide(SB), $0
	JNE  strip512
	STRIPS(strip256, row256, AVX2(LOAD), AVX2(SCATTER), NOP)
	STRIPS(strip512, row512, AVX512(LOAD), AVX512(SCATTER), NOP)
