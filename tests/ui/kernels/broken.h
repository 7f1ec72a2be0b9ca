int one(void) {
    return won;
}
