/* The three functions and the tag into which clang's -wasm-enable-sjlj lowers setjmp and longjmp. */

/* What a jmp_buf holds. */
struct place {
    /* Stands for one run of the function that called setjmp. */
    void *invocation;
    /* Which of that function's calls of setjmp it was. */
    unsigned call;
    /* The exception points here. */
    struct {
        struct place *place;
        int value;
    } thrown;
};

enum { LONGJMP_TAG = 1 };

__asm__(".globl __c_longjmp\n"
        ".tagtype __c_longjmp i32\n"
        "__c_longjmp:\n");

void __wasm_setjmp(struct place *place, unsigned call, void *invocation) {
    place->invocation = invocation;
    place->call = call;
}

unsigned __wasm_setjmp_test(struct place *place, void *invocation) {
    return place->invocation == invocation ? place->call : 0;
}

void __wasm_longjmp(struct place *place, int value) {
    place->thrown.place = place;
    place->thrown.value = value == 0 ? 1 : value;
    __builtin_wasm_throw(LONGJMP_TAG, &place->thrown);
}
