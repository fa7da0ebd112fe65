/* Version 0.1's names for what is now called otherwise. */
#define give inverse_weight
#define model_crowding model_depth_scale
