! As lcg.c. Fortran has no unsigned integers, so -fwrapv makes these wrap as C's do.
subroutine lcg(lanes, steps, multiplier, increment, states) bind(C)
  use, intrinsic :: iso_c_binding
  implicit none
  integer(c_int64_t), value :: lanes, steps, multiplier, increment
  integer(c_int64_t), intent(inout) :: states(lanes)
  integer(c_int64_t), parameter :: group = 64
  integer(c_int64_t) :: first, step

  !$omp parallel do private(step)
  do first = 1, lanes, group
    do step = 1, steps
      states(first:first + group - 1) = states(first:first + group - 1) * multiplier + increment
    end do
  end do
end subroutine
