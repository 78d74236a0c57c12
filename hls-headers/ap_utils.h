#pragma once
#define ap_wait() ((void)0)
#define ap_wait_n(__cycles) ((void)0)
#define ap_wait_until(__condition) ((void)0)
