# Pixels, LBP, HOG and two networks side by side. The networks need the extra `deep`.
#
#   dacli batch experiments/picture_features.yaml --data DATA
data: pacs
tasks: {source: sketch, target: art_painting}
features: [pixels, lbp, hog, timm/resnet18.a1_in1k, facebook/dinov2-small]
methods: [none, ot]
