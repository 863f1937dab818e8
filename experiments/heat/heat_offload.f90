! The arrays are on the GPU already, so the maps move nothing. GCC uses a warp's lanes only for simd.
module heat_offload
  use kinds
  implicit none
contains
  subroutine step(rate, old, new)
    real(wp), intent(in) :: rate
    real(wp), intent(in), contiguous :: old(0:, 0:)
    real(wp), intent(out), contiguous :: new(:, :)
    integer :: i, j

    !$omp target teams distribute parallel do simd collapse(2) map(to: old) map(from: new)
    do j = 1, size(new, 2)
      do i = 1, size(new, 1)
        new(i, j) = (1 - 4 * rate) * old(i, j) &
                    + rate * (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))
      end do
    end do
  end subroutine
end module
