#pragma once
typedef __fp16 half;
