! Calls RTE-RRTMGP, whose interface is Fortran's, for one column. The library leaves it to us to read its table.
module les_rrtm
  use iso_c_binding, only: c_char, c_double, c_int
  use netcdf
  use mo_fluxes, only: ty_fluxes_broadband
  use mo_gas_concentrations, only: ty_gas_concs
  use mo_gas_optics_rrtmgp, only: ty_gas_optics_rrtmgp
  use mo_optical_props, only: ty_optical_props_1scl
  use mo_rte_kind, only: wl, wp
  use mo_rte_lw, only: rte_lw
  use mo_source_functions, only: ty_source_func_lw
  implicit none
  private

  ! The table needs all of these to be named, even those of which there is none.
  character(3), parameter :: gas_names(8) = ['co2', 'ch4', 'n2o', 'o2 ', 'n2 ', 'o3 ', 'co ', 'h2o']
  type(ty_gas_optics_rrtmgp) :: optics
  logical :: is_loaded = .false.
  character(128) :: trouble
  integer :: file

contains

  subroutine note(problem)
    character(*), intent(in) :: problem
    if (trouble == '') trouble = problem
  end subroutine

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= nf90_noerr) call note(nf90_strerror(status))
  end subroutine

  ! The number of a variable, and its lengths with ones after them.
  subroutine look_up(name, id, lengths)
    character(*), intent(in) :: name
    integer, intent(out) :: id, lengths(4)
    integer :: dimensions(nf90_max_var_dims), rank, axis
    lengths = 1
    call check(nf90_inq_varid(file, name, id))
    call check(nf90_inquire_variable(file, id, ndims=rank, dimids=dimensions))
    if (trouble /= '') return
    do axis = 1, min(rank, 4)
      call check(nf90_inquire_dimension(file, dimensions(axis), len=lengths(axis)))
    end do
  end subroutine

  function rank4(name) result(values)
    character(*), intent(in) :: name
    real(wp), allocatable :: values(:, :, :, :)
    integer :: id, lengths(4)
    call look_up(name, id, lengths)
    allocate (values(lengths(1), lengths(2), lengths(3), lengths(4)), source=0.0_wp)
    call check(nf90_get_var(file, id, values))
  end function

  function rank3(name) result(values)
    character(*), intent(in) :: name
    real(wp), allocatable :: values(:, :, :)
    values = sum(rank4(name), 4)
  end function

  function rank2(name) result(values)
    character(*), intent(in) :: name
    real(wp), allocatable :: values(:, :)
    values = sum(rank3(name), 3)
  end function

  function rank1(name) result(values)
    character(*), intent(in) :: name
    real(wp), allocatable :: values(:)
    values = sum(rank2(name), 2)
  end function

  function flags(name) result(values)
    character(*), intent(in) :: name
    logical(wl), allocatable :: values(:)
    values = nint(rank1(name)) /= 0
  end function

  function words(name) result(values)
    character(*), intent(in) :: name
    character(32), allocatable :: values(:)
    integer :: id, lengths(4)
    call look_up(name, id, lengths)
    allocate (values(lengths(2)))
    call check(nf90_get_var(file, id, values))
  end function

  subroutine load(path, gases)
    character(*), intent(in) :: path
    type(ty_gas_concs), intent(in) :: gases
    real(wp), allocatable :: no_scattering(:, :, :)
    call check(nf90_open(path, nf90_nowrite, file))
    if (trouble /= '') return
    call note(optics%load(gases, words('gas_names'), nint(rank3('key_species')), nint(rank2('bnd_limits_gpt')), &
      rank2('bnd_limits_wavenumber'), rank1('press_ref'), sum(rank1('press_ref_trop')), rank1('temp_ref'), &
      sum(rank1('absorption_coefficient_ref_P')), sum(rank1('absorption_coefficient_ref_T')), rank3('vmr_ref'), &
      rank4('kmajor'), rank3('kminor_lower'), rank3('kminor_upper'), words('gas_minor'), words('identifier_minor'), &
      words('minor_gases_lower'), words('minor_gases_upper'), nint(rank2('minor_limits_gpt_lower')), &
      nint(rank2('minor_limits_gpt_upper')), flags('minor_scales_with_density_lower'), &
      flags('minor_scales_with_density_upper'), words('scaling_gas_lower'), words('scaling_gas_upper'), &
      flags('scale_by_complement_lower'), flags('scale_by_complement_upper'), nint(rank1('kminor_start_lower')), &
      nint(rank1('kminor_start_upper')), rank2('totplnk'), rank4('plank_fraction'), no_scattering, no_scattering, &
      rank2('optimal_angle_fit')))
    call check(nf90_close(file))
    is_loaded = trouble == ''
  end subroutine

  subroutine les_long_wave(table, table_length, layers, pressure, temperature, water, cloud_depth, fractions, fluxes, &
                           problem) bind(C)
    integer(c_int), value :: table_length, layers
    character(c_char), intent(in) :: table(table_length)
    real(c_double), intent(in) :: pressure(1, layers + 1), temperature(1, layers + 1), water(1, layers)
    real(c_double), intent(in) :: cloud_depth(1, layers), fractions(3)
    real(c_double), intent(out) :: fluxes(2)
    character(c_char), intent(out) :: problem(len(trouble))
    real(wp), target :: down(1, layers + 1), up(1, layers + 1)
    real(wp) :: even(7)
    type(ty_gas_concs) :: gases
    type(ty_optical_props_1scl) :: depths
    type(ty_source_func_lw) :: sources
    type(ty_fluxes_broadband) :: totals
    integer :: gas

    trouble = ''
    even = [fractions, 0.209_wp, 0.781_wp, 0.0_wp, 0.0_wp]
    call note(gases%init(gas_names))
    do gas = 1, size(even)
      call note(gases%set_vmr(gas_names(gas), even(gas)))
    end do
    call note(gases%set_vmr('h2o', water))
    if (.not. is_loaded) call load(transfer(table, repeat(' ', table_length)), gases)
    if (trouble == '') call note(depths%alloc_1scl(1, layers, optics))
    if (trouble == '') call note(sources%alloc(1, layers, optics))
    if (trouble == '') call note(optics%gas_optics((pressure(:, :layers) + pressure(:, 2:)) / 2, pressure, &
      (temperature(:, :layers) + temperature(:, 2:)) / 2, temperature(:, 1), gases, depths, sources, tlev=temperature))
    if (trouble == '') then
      depths%tau = depths%tau + spread(cloud_depth, 3, optics%get_ngpt())
      totals%flux_dn => down
      totals%flux_up => up
      call note(rte_lw(depths, sources, spread([1.0_wp], 1, optics%get_nband()), totals))
      fluxes = [down(1, 1), up(1, layers + 1)]
    end if
    problem = transfer(trouble, problem)
  end subroutine

end module
