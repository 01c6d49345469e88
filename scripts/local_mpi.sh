# shellcheck shell=bash
# Keeps Open MPI to this machine, for the tests and the benchmark. Source it, and call on_ranks.

# Ranks talk through shared memory, and to their launcher over the loopback interface alone.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_osc=sm OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_if_base_retain_loopback=1
export PMIX_MCA_ptl_tcp_if_include=lo PMIX_MCA_ptl_tcp_remote_connections=0

# No batch scheduler's nodes are taken, no remote shell is started, and a program that is run with no
# mpirun starts no daemon. Nothing probes for displays or accelerators.
export OMPI_MCA_ras=^slurm,gridengine OMPI_MCA_plm=isolated OMPI_MCA_ess_singleton_isolated=1
export HWLOC_COMPONENTS=-gl,-opencl

# There may be more ranks than free cores, and a rank may have threads.
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none

# After an abort, do not wait a second for ranks that have already ended.
export OMPI_MCA_odls_base_sigkill_timeout=0

# on_ranks COUNT PROGRAM [ARG...], within two minutes.
on_ranks() {
    local options=(--host "localhost:$1" --oversubscribe --timeout 110 --stdin none)
    if ((EUID == 0)); then options+=(--allow-run-as-root); fi
    timeout -k 5 120 mpirun "${options[@]}" -n "$@"
}
