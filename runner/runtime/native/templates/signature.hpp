// Compares a C++ function's parameters with a spec's args, at compile time. It includes nothing,
// so that the user's source still comes first to the system's headers.
struct CUstream_st;
struct dim3;

// 1 to 10 are i8 to f64, in the order of gpuexp.h. A pointer adds 100, and one to const 200.
template <class T> struct gx_kind {
    static const int gx_is = 0;
};

#define GX_KIND(Type, kind)            \
    template <> struct gx_kind<Type> { \
        static const int gx_is = kind; \
    }
GX_KIND(char, 1);
GX_KIND(signed char, 1);
GX_KIND(unsigned char, 2);
GX_KIND(short, 3);
GX_KIND(unsigned short, 4);
GX_KIND(int, 5);
GX_KIND(unsigned, 6);
GX_KIND(long, 7);
GX_KIND(long long, 7);
GX_KIND(unsigned long, 8);
GX_KIND(unsigned long long, 8);
GX_KIND(float, 9);
GX_KIND(double, 10);
GX_KIND(CUstream_st *, 21);
GX_KIND(void *, 21);
GX_KIND(dim3, 22);
GX_KIND(void, 23);
#undef GX_KIND

template <class T> struct gx_kind<T *> {
    static const int gx_is = gx_kind<T>::gx_is <= 10 ? 100 + gx_kind<T>::gx_is : 0;
};

template <class T> struct gx_kind<const T *> {
    static const int gx_is = gx_kind<T>::gx_is <= 10 ? 200 + gx_kind<T>::gx_is : 0;
};

template <class T> struct gx_kind<T *__restrict__> : gx_kind<T *> {
};

constexpr int gx_nth(int)
{
    return 0;
}

template <class... Rest> constexpr int gx_nth(int index, int first, Rest... rest)
{
    return index == 0 ? first : gx_nth(index - 1, rest...);
}

template <class Result, class... Parameters> struct gx_signature {
    static const bool gx_is_void = gx_kind<Result>::gx_is == 23;
    static const int gx_count = sizeof...(Parameters);

    // An input need not be declared const.
    static constexpr bool gx_takes(int index, int kind)
    {
        return gx_nth(index, gx_kind<Parameters>::gx_is...) == kind ||
               (kind > 200 && gx_nth(index, gx_kind<Parameters>::gx_is...) == kind - 100);
    }
};

template <class Result, class... Parameters>
gx_signature<Result, Parameters...> gx_inspect(Result (*)(Parameters...));
