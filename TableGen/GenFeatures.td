// The devices and their generations. Base/Device.h says what each one can do.

def FeatureXeHPC : SubtargetFeature<"xe-hpc", "IsXeHPC", "true", "Xe-HPC">;
def FeatureXe2 : SubtargetFeature<"xe2", "IsXe2", "true", "Xe2">;
def FeatureXe3 : SubtargetFeature<"xe3", "IsXe3", "true", "Xe3">;

def : ProcessorModel<"bmg", NoSchedModel, [FeatureXe2]>;
def : ProcessorModel<"lnl", NoSchedModel, [FeatureXe2]>;
def : ProcessorModel<"ptl", NoSchedModel, [FeatureXe3]>;
def : ProcessorModel<"pvc", NoSchedModel, [FeatureXeHPC]>;
