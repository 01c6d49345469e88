int run_value_tests();
int run_world_tests();
int run_exception_tests();

int main()
{
    return run_value_tests() + run_world_tests() + run_exception_tests() != 0;
}
