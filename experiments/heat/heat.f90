module heat
  use kinds
  implicit none
contains
  subroutine step(rate, old, new)
    real(wp), intent(in) :: rate
    real(wp), intent(in), contiguous :: old(0:, 0:)
    real(wp), intent(out), contiguous :: new(:, :)
    integer :: i, j

    !$omp parallel do
    do j = 1, size(new, 2)
      do i = 1, size(new, 1)
        new(i, j) = (1 - 4 * rate) * old(i, j) &
                    + rate * (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))
      end do
    end do
  end subroutine
end module
