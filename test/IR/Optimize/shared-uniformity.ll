; Passes that change nothing leave the analysis for the next one.
; RUN: %gen-opt -passes='function(gen-reduce-strength,gen-narrow-integers,gen-choose-width)' -debug-pass-manager \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=UniformityInfoAnalysis

; CHECK: Running analysis: UniformityInfoAnalysis
; CHECK: Running pass: {{.*}}ChooseWidthPass
; CHECK: Invalidating analysis: UniformityInfoAnalysis

target triple = "spir64"

define spir_kernel void @empty() {
  ret void
}
