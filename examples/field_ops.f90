program field_ops
  use, intrinsic :: iso_c_binding
  use tadpole
  implicit none
  real(c_double), target :: density(3) = [0d0, 0.5d0, 1d0], drag(3)
  real(c_double), target :: u(3) = 1, v(3) = 2, fx(3) = 0, fy(3) = 0
  type(tadpole_field_space), parameter :: space = tadpole_field_space(n=3, dataType=TADPOLE_DOUBLE)

  ! Maps the design to a drag coefficient, and adds the drag on a 2-D flow to its forcing: f = f - drag * u.
  call check(tadpole_rampConvexDown(0d0, 1000d0, 3d0, c_loc(drag), c_loc(density), space))
  call check(tadpole_opcolv(c_loc(u), c_loc(v), c_null_ptr, c_loc(drag), 2, space))
  call check(tadpole_opadd2cm(c_loc(fx), c_loc(fy), c_null_ptr, c_loc(u), c_loc(v), c_null_ptr, -1d0, 2, space))
  print '(*(i0, :, 1x))', nint(fy)  ! 0 -400 -2000

contains

  subroutine check(status)
    integer(c_int32_t), intent(in) :: status
    if (status /= TADPOLE_OK) error stop tadpole_last_error()
  end subroutine

end program
