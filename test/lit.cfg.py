# lit defines `config` and `lit_config` before it runs this file.
import os

import lit.formats

config = globals()["config"]
build = config.gen_build_dir
# utils/build-fork names its folder, whose tools and platform replace the build's.
fork = globals()["lit_config"].params.get("fork")
tools = os.path.abspath(fork) if fork else build
plugin = os.path.join(build, "lib", "libLLVMGen.so")

config.name = "Gen"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cl", ".hlsl", ".ll", ".mir", ".s", ".test"]
config.excludes = ["Inputs"] if fork else ["Inputs", "Fork"]
config.test_source_root = os.path.join(config.gen_source_dir, "test")
config.test_exec_root = os.path.join(tools, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(tools, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["OCL_ICD_VENDORS"] = os.path.join(tools, "etc/OpenCL/vendors")
config.environment["PYOPENCL_NO_CACHE"] = "1"
config.environment["OPENBLAS_NUM_THREADS"] = "1"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

# utils/benchmarks/get-intel-tools unpacks ocloc, iga64 and Intel's driver here.
intel_tools = os.path.join(build, "intel", "bin")
if os.path.exists(os.path.join(intel_tools, "with-intel")):
    config.available_features.add("intel-tools")
    config.environment["PATH"] = os.pathsep.join([intel_tools, config.environment["PATH"]])
if os.path.exists(os.path.join(build, "intel/root/usr/include/level_zero")):
    config.available_features.add("level-zero")

if fork:
    config.available_features.add("fork")
    # These are about the stock program's signals and files, not its code.
    config.excludes += ["interrupted.test", "outputs.test", "IGC"]
    config.substitutions += [
        ("llc -load(-pass-plugin)? %plugin", "llc -march=gen"),
        ("%gen-opt", "opt -march=gen"),
        ("--build %build", f"--build {tools}"),
    ]

config.substitutions += [
    ("%all-forms", "--options= --options=-Od --options=-spirv '--options=-spirv -Od'"),
    # A fuzzer needs Intel's front end for the way through SPIR-V.
    ("%fuzz-options", f"--build {tools} --intel {build}/intel"
     + " --no-spirv" * ("intel-tools" not in config.available_features)),
    ("%exec", "%python %root/test/Exec/Inputs/run_kernels.py"),
    ("%workloads", "%python %root/utils/benchmarks/workloads/run.py --seed 2"),
    ("%plugin", plugin),
    ("%gen-opt", f"opt -load-pass-plugin {plugin}"),
    ("%gen-llc", "gen-llc -verify-machineinstrs"),
    ("%gen-clang", "gen-clang -mllvm -verify-machineinstrs"),
    ("%build", build),
    ("%root", config.gen_source_dir),
    # Debian's pyopencl and NumPy are installed for this interpreter.
    ("%python", "/usr/bin/python3"),
]
