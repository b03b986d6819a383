/* Older versions of wasi-libc have no setjmp. Clang turns these calls into WebAssembly's exceptions. */
#pragma once

typedef long long jmp_buf[4];

int setjmp(jmp_buf place) __attribute__((returns_twice));
_Noreturn void longjmp(jmp_buf place, int value);

#define _setjmp setjmp
#define _longjmp longjmp
