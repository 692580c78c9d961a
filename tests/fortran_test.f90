! Calls the functions of the Fortran module with arguments that all differ, so that a wrong order, kind or way of
! passing gives a wrong value.
program fortran_test
  use, intrinsic :: iso_c_binding
  use tadpole
  implicit none
  type(tadpole_field_space), parameter :: two = tadpole_field_space(n=2)

  call test_mappings()
  call test_vector_fields()
  call test_two_arrays()
  call test_ops_by_number()
  call test_chains()
  call test_memory_and_files()
  print '(a)', 'all right'

contains

  subroutine ok(status)
    integer(c_int32_t), intent(in) :: status
    if (status /= TADPOLE_OK) error stop tadpole_last_error()
  end subroutine

  subroutine expect(name, actual, wanted)
    character(len=*), intent(in) :: name
    real(c_double), intent(in) :: actual(:), wanted(:)
    if (all(abs(actual - wanted) <= 1d-14*abs(wanted))) return
    print *, actual, ' is not ', wanted
    error stop name
  end subroutine

  subroutine test_mappings()
    real(c_double), target :: x(2), g(2), z(2)
    real(c_double), parameter :: d = tanh(2d0) + tanh(6d0)
    x = [0.5d0, 1d0]
    g = [2, 3]
    call ok(tadpole_rampConvexDown(1d0, 1001d0, 3d0, c_loc(z), c_loc(x), two))
    call expect('rampConvexDown', z, [201d0, 1001d0])
    call ok(tadpole_rampConvexDownBackward(1d0, 1001d0, 3d0, c_loc(z), c_loc(g), c_loc(x), two))
    call expect('rampConvexDownBackward', z, g*[640, 4000])
    call ok(tadpole_rampConvexUp(1d0, 1001d0, 3d0, c_loc(z), c_loc(x), two))
    call expect('rampConvexUp', z, [1 + 4000d0/7, 1001d0])
    call ok(tadpole_rampConvexUpBackward(1d0, 1001d0, 3d0, c_loc(z), c_loc(g), c_loc(x), two))
    call expect('rampConvexUpBackward', z, g*[48000d0/49, 750d0])
    call ok(tadpole_simp(1d0, 1001d0, 3d0, c_loc(z), c_loc(x), two))
    call expect('simp', z, 1 + 1000*x**3)
    call ok(tadpole_simpBackward(1d0, 1001d0, 3d0, c_loc(z), c_loc(g), c_loc(x), two))
    call expect('simpBackward', z, g*3000*x**2)
    call ok(tadpole_heaviside(8d0, 0.25d0, c_loc(z), c_loc(x), two))
    call expect('heaviside', z, (tanh(2d0) + tanh(8*(x - 0.25d0)))/d)
    call ok(tadpole_heavisideBackward(8d0, 0.25d0, c_loc(z), c_loc(g), c_loc(x), two))
    call expect('heavisideBackward', z, g*8/cosh(8*(x - 0.25d0))**2/d)
  end subroutine

  subroutine test_vector_fields()
    real(c_double), target :: a(6), b(6), c(2)
    real(c_double) :: c3(6)
    type(c_ptr) :: a1, a2, a3, b1, b2, b3
    b = [1, 2, 3, 4, 5, 6]
    c = [7, 11]
    c3 = [c, c, c]
    a1 = c_loc(a(1)); a2 = c_loc(a(3)); a3 = c_loc(a(5))
    b1 = c_loc(b(1)); b2 = c_loc(b(3)); b3 = c_loc(b(5))
    call ok(tadpole_opcolv3c(a1, a2, a3, b1, b2, b3, c_loc(c), 0.5d0, 3, two))
    call expect('opcolv3c', a, b*c3/2)
    call ok(tadpole_opadd2col(a1, a2, a3, b1, b2, b3, c_loc(c), 3, two))
    call expect('opadd2col', a, b*c3*1.5d0)
    a = 1
    call ok(tadpole_opadd2cm(a1, a2, a3, b1, b2, b3, 4d0, 3, two))
    call ok(tadpole_opcolv(a1, a2, a3, c_loc(c), 3, two))
    call ok(tadpole_opchsign(a1, a2, c_null_ptr, 2, two))
    call expect('opadd2cm, opcolv and opchsign', a, (1 + 4*b)*c3*[-1, -1, -1, -1, 1, 1])
    if (tadpole_opchsign(a1, a2, a3, 6, two) /= TADPOLE_INVALID_ARGUMENT) error stop 'gdim 6 is taken'
    if (tadpole_last_error() /= 'field: gdim is 6, not 2 or 3') error stop tadpole_last_error()
  end subroutine

  subroutine test_two_arrays()
    real(c_double), target :: x(2), y(2), z(2)
    x = [3, 10]
    y = [4, 8]
    call ok(tadpole_plus(c_loc(z), c_loc(x), c_loc(y), two))
    call ok(tadpole_multiply(c_loc(z), c_loc(z), c_loc(x), two))
    call ok(tadpole_subtract(c_loc(z), c_loc(z), c_loc(y), two))
    call ok(tadpole_divide(c_loc(z), c_loc(z), c_loc(y), two))
    call ok(tadpole_saxpy(c_loc(z), c_loc(z), c_loc(x), 5d0, two))
    call expect('plus to saxpy', z, 5*((x + y)*x - y)/y + x)
  end subroutine

  subroutine test_ops_by_number()
    real(c_double), target :: values(2, 3), marks(2, 3), half
    integer(c_int64_t), target :: matrix(8), scalar(4), vector(6), rows(1), indices(2)
    integer(c_int64_t) :: generator(2)
    real(c_double), target :: bounds(2)
    type(tadpole_array), target :: x, z
    type(tadpole_options) :: along_rows
    integer(c_int32_t) :: family, op
    values = reshape([1, 8, 2, 0, 8, 8], [2, 3])
    half = 0.5d0
    rows = 1
    call ok(tadpole_make_shape_info(TADPOLE_DOUBLE, 2, shape(values, c_int64_t), [1_c_int64_t, 2_c_int64_t], matrix))
    call ok(tadpole_make_shape_info(TADPOLE_DOUBLE, 0, rows, shapeInfo=scalar))
    call ok(tadpole_make_shape_info(TADPOLE_INT64, 1, [2_c_int64_t], shapeInfo=vector))
    x = tadpole_array(c_loc(values), c_loc(matrix))
    z = tadpole_array(c_loc(marks), c_loc(matrix))
    along_rows = tadpole_options(dimensions=c_loc(rows), numDimensions=1)

    call ok(tadpole_execScalar(TADPOLE_SCALAR_Multiply, x, tadpole_array(c_loc(half), c_loc(scalar)), x))
    call ok(tadpole_execIsMax(TADPOLE_IS_MAX_IndexMax, x, z, along_rows))
    call expect('execScalar and execIsMax', [values*marks], [0d0, 4d0, 0d0, 0d0, 4d0, 0d0])
    indices = [1, 2]
    call ok(tadpole_fillDimensionalIsMax(tadpole_array(c_loc(indices), c_loc(vector)), z, along_rows))
    call expect('fillDimensionalIsMax', [marks], [0d0, 0d0, 1d0, 0d0, 0d0, 1d0])

    call ok(tadpole_find_op('transform_same'//c_null_char, 'Neg'//c_null_char, family, op))
    call ok(tadpole_exec(tadpole_call(family, op, numInputs=1, numOutputs=1, inputs=c_loc(x), outputs=c_loc(z))))
    call expect('exec', [marks], [-values])

    generator = [7, 0]
    bounds = [20, 21]
    call ok(tadpole_execRandom(TADPOLE_RANDOM_UniformDistribution, generator, z=z, &
                               options=tadpole_options(params=c_loc(bounds), numParams=2)))
    if (any(marks < 20 .or. marks >= 21) .or. generator(2) /= 6) error stop 'execRandom'
  end subroutine

  ! z = -(alpha * x + y), through a temporary.
  subroutine test_chains()
    real(c_double), target :: x(2), y(2), z(2), alpha, other_alpha
    integer(c_int64_t), target :: vector(6)
    type(tadpole_array), target :: arrays(3), inputs(2), middle, result
    type(tadpole_call) :: calls(2)
    type(tadpole_bindings) :: bindings
    type(c_ptr) :: chain
    integer(c_int32_t) :: passes, pass_of_call(2)
    x = [3, 10]
    y = [4, 8]
    alpha = 2
    other_alpha = 5
    call ok(tadpole_make_shape_info(TADPOLE_DOUBLE, 1, [2_c_int64_t], shapeInfo=vector))
    arrays = [tadpole_array(c_loc(x), c_loc(vector)), tadpole_array(c_loc(y), c_loc(vector)), &
              tadpole_array(c_loc(z), c_loc(vector))]
    inputs = arrays(1:2)
    middle = tadpole_temporary(1_c_intptr_t, 0)
    result = arrays(3)
    if (middle%device /= TADPOLE_TEMPORARY_DEVICE) error stop 'the device of a temporary'
    calls(1) = tadpole_call(TADPOLE_PAIRWISE, TADPOLE_PAIRWISE_Axpy, numInputs=2, numOutputs=1, numParams=1, &
                            inputs=c_loc(inputs), outputs=c_loc(middle), params=c_loc(alpha))
    calls(2) = tadpole_call(TADPOLE_TRANSFORM_SAME, TADPOLE_TRANSFORM_SAME_Neg, numInputs=1, numOutputs=1, &
                            inputs=c_loc(middle), outputs=c_loc(result))
    call ok(tadpole_exec_chain(calls, 2))
    call expect('exec_chain', z, -(2*x + y))

    inputs = [tadpole_argument(1), tadpole_argument(0)]
    result = tadpole_argument(2)
    bindings = tadpole_bindings(c_loc(arrays), c_loc(other_alpha), numArguments=3, numParams=1)
    call ok(tadpole_chain_create(calls, 2, chain))
    call ok(tadpole_chain_passes(chain, bindings, passes, pass_of_call))
    call ok(tadpole_chain_run(chain, bindings))
    call tadpole_chain_free(chain)
    call expect('chain_run', z, -(5*y + x))
    if (passes /= 1 .or. any(pass_of_call /= 0)) error stop 'chain_passes'
  end subroutine

  subroutine test_memory_and_files()
    character(len=*), parameter :: path = 'fortran_test.npy'//c_null_char
    real(c_double), target :: values(2)
    real(c_double), pointer :: loaded(:)
    integer(c_int64_t), target :: vector(TADPOLE_MAX_SHAPE_INFO)
    type(c_ptr) :: data
    values = [3, 5]
    call ok(tadpole_make_shape_info(TADPOLE_DOUBLE, 1, [2_c_int64_t], shapeInfo=vector))
    call ok(tadpole_allocate(c_sizeof(values), 0, c_null_ptr, data))
    call ok(tadpole_copy(data, 0, c_loc(values), 0, c_sizeof(values), c_null_ptr))
    call ok(tadpole_synchronize(0, c_null_ptr))
    call ok(tadpole_save_npy(path, tadpole_array(data, c_loc(vector)), c_null_ptr))
    call ok(tadpole_free(data, 0, c_null_ptr))
    call ok(tadpole_load_npy(path, data, vector))
    call c_f_pointer(data, loaded, vector(2:2))
    call expect('load_npy', loaded, values)
    call ok(tadpole_free(data, 0, c_null_ptr))
    call ok(tadpole_trim_memory())

    if (tadpole_use_host_team(2) /= TADPOLE_INVALID_ARGUMENT) error stop 'use_host_team'
    call ok(tadpole_use_host_team(0))
    call ok(tadpole_set_threads(3))
    if (tadpole_get_threads() /= 3) error stop 'get_threads'
    if (tadpole_shared_stream(tadpole_cuda_device_count() + 1, 0, data) /= TADPOLE_DEVICE_ERROR) error stop 'streams'
  end subroutine

end program
