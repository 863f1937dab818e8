// Box and Muller's transform on vectors, by power series on reduced arguments. Included by
// generate.inc for each type. The loops unroll, and their coefficients become constants.

// -2 ln(u), from u = 2^e m with m near 1, and ln(m) = 2 atanh((m - 1) / (m + 1)).
INLINE Reals NAME(squared_radius)(Reals uniform)
{
    const Reals zero = {0};
    const Reals whole_numbers = zero + (Real)(UINT64_C(3) << (FRACTION_BITS - 1));
    const Bits one = (Bits)(zero + 1);
    Bits biased = ((Bits)uniform + (one - (Bits)(zero + (Real)M_SQRT1_2))) >> FRACTION_BITS;
    Reals near_one = (Reals)((Bits)uniform + one - (biased << FRACTION_BITS));
    Reals exponent =
        (Reals)(biased + ((Bits)whole_numbers - (one >> FRACTION_BITS))) - whole_numbers;
    Reals ratio = (1 - near_one) / (1 + near_one);
    Reals square = ratio * ratio;
    Reals series = zero + (Real)(4.0 / (2 * LOG_TERMS - 1));
#pragma GCC unroll 16
    for (int term = LOG_TERMS - 2; term >= 0; term--)
        series = series * square + (Real)(4.0 / (2 * term + 1));
    return ratio * series - exponent * (Real)(2 * LN_2);
}

// The sum over k of (-square)^k / (2k + first)!: the cosine for 0, the sine over its angle for 1.
INLINE Reals NAME(alternating_series)(Reals square, int first)
{
    double coefficients[SINE_TERMS] = {1};
#pragma GCC unroll 16
    for (int term = 1; term < SINE_TERMS; term++)
        coefficients[term] =
            -coefficients[term - 1] / ((2 * term + first) * (2 * term + first - 1));
    Reals series = (Reals){0} + (Real)coefficients[SINE_TERMS - 1];
#pragma GCC unroll 16
    for (int term = SINE_TERMS - 2; term >= 0; term--)
        series = series * square + (Real)coefficients[term];
    return series;
}

INLINE Halves NAME(normals)(Reals uniform, Reals half_turns)
{
    // Adding this rounds to a whole number, whose parity is then the lowest bit. An odd number of
    // half turns only changes the sign.
    const Real whole_numbers = (Real)(UINT64_C(3) << (FRACTION_BITS - 1));
    Reals rounded = half_turns + whole_numbers;
    Bits sign = (Bits)rounded << (8 * sizeof(Real) - 1);
    Reals angle = (half_turns - (rounded - whole_numbers)) * (Real)PI;
    Reals radius = (Reals)((Bits)SQUARE_ROOT(NAME(squared_radius)(uniform)) ^ sign);
    Reals cosine = NAME(alternating_series)(angle * angle, 0);
    Reals sine = NAME(alternating_series)(angle * angle, 1) * angle;
    return (Halves){(U64s)(radius * cosine), (U64s)(radius * sine)};
}

#undef NAME
#undef Real
#undef Reals
#undef Bits
#undef FRACTION_BITS
#undef LOG_TERMS
#undef SINE_TERMS
#undef SQUARE_ROOT
