// Pixel digits as contestants write it: streams, a few telling pixels, and trust in the input.
#include <iostream>
#include <string>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    string row[8];
    for (int i = 0; i < n; i++) {
        for (int y = 0; y < 8; y++) cin >> row[y];
        if (row[0] == "..#####..") cout << '0';
        else if (row[0] == "....##...") cout << '1';
        else if (row[0] == "##.......") cout << '4';
        else if (row[0] == ".########") cout << (row[1][8] == '#' ? '7' : '5');
        else if (row[2] == ".......##") cout << (row[4][0] == '#' ? '2' : '3');
        else if (row[2] == "##.......") cout << '6';
        else cout << (row[4][0] == '#' ? '8' : '9');
    }
    cout << '\n';
}
